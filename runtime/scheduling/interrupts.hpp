// The signals that end a run early.
#pragma once

namespace tspec {

// From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT are recorded and interrupt system calls.
// With `shares_terminal`, Ctrl-C is left to the running command, and only ends the run after it.
void catch_interrupts(bool shares_terminal);
// For workers, which must survive these signals to clean up.
void ignore_interrupts();

// Acts as if `signal` had arrived, unless one already has.
void interrupt_with(int signal);

// The first signal, or 0.
int interrupting_signal();
// How many signals have asked to stop the running tests.
int interrupt_count();

}  // namespace tspec
