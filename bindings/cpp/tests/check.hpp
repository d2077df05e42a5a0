// What the tests of the C++ binding share.

#ifndef CHECK_HPP
#define CHECK_HPP

#include <iostream>

#include <relata.hpp>

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define THROWS(status, words, ...) CHECK(throws(status, words, [&] { __VA_ARGS__; }))

inline void check(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    std::cerr << file << ':' << line << ": " << condition << '\n';
    std::exit(1);
}

inline bool has(std::string_view text, std::string_view words) {
    return text.find(words) != text.npos;
}

template <class Call> bool throws(relata_status status, std::string_view words, Call call) {
    try {
        call();
        return false;
    } catch (const relata::Error &error) {
        return error.status() == status && has(error.what(), words);
    }
}

#endif
