// A ring buffer and its unit tests. With no argument it lists the tests; with a name it runs one.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { kCapacity = 4 };

struct Ring {
  int items[kCapacity];
  int first;
  int count;
};

static bool push(struct Ring* ring, int item) {
  if (ring->count == kCapacity) return false;
  ring->items[(ring->first + ring->count++) % kCapacity] = item;
  return true;
}

static bool pop(struct Ring* ring, int* item) {
  if (ring->count == 0) return false;
  *item = ring->items[ring->first];
  ring->first = (ring->first + 1) % kCapacity;
  ring->count--;
  return true;
}

static bool starts_empty(struct Ring* ring) {
  int item = 0;
  return !pop(ring, &item);
}

static bool fills_up(struct Ring* ring) {
  for (int i = 0; i < kCapacity; i++) {
    if (!push(ring, i)) return false;
  }
  return !push(ring, kCapacity);
}

static bool wraps_around(struct Ring* ring) {
  for (int i = 0; i < 3 * kCapacity; i++) {
    int item = -1;
    if (!push(ring, i) || !pop(ring, &item) || item != i) return false;
  }
  return true;
}

static const struct {
  const char* name;
  bool (*passes)(struct Ring*);
} kTests[] = {
    {"starts_empty", starts_empty}, {"fills_up", fills_up}, {"wraps_around", wraps_around}};

int main(int argc, char** argv) {
  for (size_t i = 0; i < sizeof kTests / sizeof kTests[0]; i++) {
    if (argc == 1) {
      puts(kTests[i].name);
    } else if (strcmp(argv[1], kTests[i].name) == 0) {
      struct Ring ring = {0};
      const bool passed = kTests[i].passes(&ring);
      printf("%s %s\n", passed ? "ok" : "not ok", argv[1]);
      return passed ? 0 : 1;
    }
  }
  if (argc == 1) return 0;
  printf("no test is named %s\n", argv[1]);
  return 2;
}
