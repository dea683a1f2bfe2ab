#ifndef NAMEKEEP_SUPPORT_FILE_INTERRUPTS_H_
#define NAMEKEEP_SUPPORT_FILE_INTERRUPTS_H_

#include <csignal>
#include <initializer_list>

namespace namekeep::file {

// While it lives, Ctrl-C and the like wait, so that a group of files is never
// left half moved.
class HeldInterrupts {
 public:
  HeldInterrupts() {
    if (holders_++ > 0) return;
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int each : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
      sigaddset(&interrupts, each);
    }
    pthread_sigmask(SIG_BLOCK, &interrupts, &before_);
  }
  HeldInterrupts(const HeldInterrupts&) = delete;
  HeldInterrupts& operator=(const HeldInterrupts&) = delete;
  ~HeldInterrupts() {
    if (--holders_ == 0) pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  // Their lives may overlap in any order.
  inline static thread_local int holders_ = 0;
  inline static thread_local sigset_t before_ = {};
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_INTERRUPTS_H_
