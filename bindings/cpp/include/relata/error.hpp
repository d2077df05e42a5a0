#ifndef RELATA_ERROR_HPP
#define RELATA_ERROR_HPP

#include <relata.h>

#include <stdexcept>
#include <string>

namespace relata {

/// A failure, with a message that names its cause.
class Error : public std::runtime_error {
  public:
    Error(relata_status status, const std::string &message)
        : std::runtime_error(message), status_(status) {}

    /// What went wrong, such as RELATA_ERROR_INPUT.
    relata_status status() const noexcept { return status_; }

  private:
    relata_status status_;
};

} // namespace relata

#endif
