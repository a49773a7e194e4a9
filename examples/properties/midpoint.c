// Two ways to find the middle of a range, for midpoint.tspec.
int midpoint(int low, int high) { return low + (high - low) / 2; }

// The sum wraps around when it passes INT_MAX.
int naive_midpoint(int low, int high) { return (int)((unsigned)low + (unsigned)high) / 2; }
