#include "embedded/store/trap.h"

#include "base/error.h"

#include <pthread.h>
#include <signal.h>

static _Thread_local const char *volatile trapped_path;
static struct sigaction former_bus, former_segv;

static void spring(void) {
  const char *path = trapped_path;
  trapped_path = NULL;
  if (path) fail(STORAGE, "%s: the catalog is damaged: a page cannot be read", path);
}

static void on_assertion(MDB_env *env, const char *message) {
  (void)env, (void)message;
  spring();
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  const struct sigaction *former = signal == SIGBUS ? &former_bus : &former_segv;
  if (info->si_code > 0) spring(); // a fault, and not `kill`
  if (former->sa_flags & SA_SIGINFO) {
    former->sa_sigaction(signal, info, context);
  } else if (former->sa_handler != SIG_DFL && former->sa_handler != SIG_IGN) {
    former->sa_handler(signal);
  } else {
    sigaction(signal, former, NULL);
    if (info->si_code <= 0) raise(signal); // a fault comes again by itself
  }
}

static void install_handlers(void) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  sigaction(SIGBUS, &action, &former_bus);
  sigaction(SIGSEGV, &action, &former_segv);
}

void trap_prepare(MDB_env *env) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handlers);
  mdb_env_set_assert(env, on_assertion);
}

void trap_set(const char *path) {
  trapped_path = path;
}

void trap_clear(void) {
  trapped_path = NULL;
}
