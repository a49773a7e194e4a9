CREATE TABLE stock (name TEXT PRIMARY KEY, amount INTEGER CHECK (amount >= 0));
INSERT INTO stock VALUES ('apple', 12), ('pear', 0), ('plum', 30);
