// What belongs to the whole library: its version and its log.

#ifndef RELATA_LIBRARY_HPP
#define RELATA_LIBRARY_HPP

#include <functional>
#include <mutex>
#include <utility>

#include "detail.hpp"

namespace relata {

/// The library's version, such as "0.1.0".
inline std::string_view version() noexcept { return relata_library_version(); }

using Log = std::function<void(relata_log_level, std::string_view)>;

/// Sends the messages of relata and ONNX Runtime to `log`, or for nullptr nowhere, which is the
/// default. It may be called from several threads at once, must not call relata, and what it throws
/// is dropped.
inline void set_log(Log log) {
    static std::mutex replacing;
    // Never destroyed at exit, when another thread may still log.
    static Log *current = nullptr;
    relata_log_callback forward = [](void *target, relata_log_level level, const char *message) {
        try {
            (*static_cast<Log *>(target))(level, message);
        } catch (...) {
        }
    };
    std::lock_guard lock(replacing);
    std::unique_ptr<Log> before(std::exchange(current, log ? new Log(std::move(log)) : nullptr));
    relata_library_set_log(current ? forward : nullptr, current);
}

namespace detail {

inline void check_abi() {
    if (uint32_t abi = relata_library_abi_version(); abi != RELATA_ABI_VERSION)
        throw Error(RELATA_ERROR_RUNTIME, "this program was built for relata's ABI " +
                                              std::to_string(RELATA_ABI_VERSION) +
                                              ", but the library " + std::string(version()) +
                                              " has ABI " + std::to_string(abi));
}

} // namespace detail
} // namespace relata

#endif
