// What every call to the C ABI needs. Not for use outside this binding.

#ifndef RELATA_DETAIL_HPP
#define RELATA_DETAIL_HPP

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "error.hpp"

namespace relata::detail {

inline constexpr uint32_t none = RELATA_NONE;

template <class T> using Handle = std::unique_ptr<T, void (*)(T *)>;

/// Calls a function whose last parameter is an error, and throws that error.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    relata_error *error = nullptr;
    if (function(arguments..., &error) != RELATA_OK) {
        Handle<relata_error> owned(error, relata_error_free);
        throw Error(relata_error_status(error), relata_error_message(error));
    }
}

/// C would cut the text short at a NUL.
inline std::string c_string(std::string_view text) {
    if (text.find('\0') != text.npos)
        throw Error(RELATA_ERROR_ARGUMENT, "a name or a path holds a NUL");
    return std::string(text);
}

/// A number that is too large stays too large, where a cast would wrap it into range.
inline uint32_t narrow(size_t number) {
    return static_cast<uint32_t>(std::min<size_t>(number, none));
}

/// A batch's strings: one buffer, and the offsets that cut it.
struct Strings {
    std::string text;
    std::vector<uint64_t> offsets{0};

    size_t count() const { return offsets.size() - 1; }

    std::string_view operator[](size_t index) const {
        return std::string_view(text).substr(offsets[index], offsets[index + 1] - offsets[index]);
    }

    uint32_t push(std::string_view string) {
        offsets.push_back(text.append(string).size());
        return narrow(count() - 1);
    }
};

} // namespace relata::detail

#endif
