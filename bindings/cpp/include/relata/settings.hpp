// What is chosen when a model is opened, and what can differ from one call to the next.

#ifndef RELATA_SETTINGS_HPP
#define RELATA_SETTINGS_HPP

#include <filesystem>
#include <map>
#include <optional>

#include "detail.hpp"

namespace relata {

/// How to open a model.
struct Config {
    /// "cpu", "cuda[:N]", "tensorrt[:N]", "webgpu", "coreml", "directml" or "auto".
    std::string device = "cpu";
    /// 0 means the CPUs that the process may use.
    uint32_t threads = 0;
    /// ONNX Runtime's shared library, if not the one that comes with relata.
    std::filesystem::path runtime{};
    /// A table of names, types and ids.
    std::filesystem::path gazetteer{};
    /// The model file of an extractor or a tagger, for a scorer. It types the entities that neither
    /// the caller nor the gazetteer does, and finds those of the documents that are added to bags.
    std::filesystem::path tagger{};
    /// Makes the built-in extractor the tagger, if `tagger` is empty.
    bool default_tagger = false;
    /// From labels of the gazetteer or the tagger to the model's types that they mean.
    std::map<std::string, std::string> type_map{};
};

/// Stops calls from any thread. Copies share one flag.
class Cancel {
  public:
    Cancel() : handle_(relata_cancel_new(), relata_cancel_free) {}

    /// Makes every call that holds this token throw RELATA_ERROR_CANCELLED, now and later.
    void trigger() const noexcept { relata_cancel_trigger(handle()); }

    const relata_cancel *handle() const noexcept { return handle_.get(); }

  private:
    std::shared_ptr<relata_cancel> handle_;
};

/// The unit of spans, given and returned.
enum class Offsets : uint32_t { bytes = RELATA_OFFSETS_BYTES, utf16 = RELATA_OFFSETS_UTF16 };

/// A part of a text, from `start` up to `end`.
struct Span {
    size_t start = 0, end = 0;
};

/// The options of a call.
struct Options {
    /// Reports what scores above this, from 0 to 1, in place of the model's own threshold.
    std::optional<float> threshold{};
    /// The relations wanted. With none, all are.
    std::vector<std::string> relations{};
    Offsets offsets = Offsets::bytes;
    std::optional<Cancel> cancel{};
    /// Has a scorer rule a relation out for a pair of types that its constraints do not list.
    /// Bags filter instances as they are added, so give it to that call as well as to the ranking.
    bool hard_filter = false;
};

namespace detail {

inline std::string c_path(const std::filesystem::path &path) {
    auto utf8 = path.u8string();
    return c_string(std::string(utf8.begin(), utf8.end()));
}

inline Handle<relata_config> to_c(const Config &config) {
    Handle<relata_config> c(relata_config_new(), relata_config_free);
    call(relata_config_set_device, c.get(), c_string(config.device).c_str());
    call(relata_config_set_threads, c.get(), config.threads);
    if (!config.runtime.empty())
        call(relata_config_set_runtime, c.get(), c_path(config.runtime).c_str());
    if (!config.gazetteer.empty())
        call(relata_config_set_gazetteer, c.get(), c_path(config.gazetteer).c_str());
    if (!config.tagger.empty())
        call(relata_config_set_tagger, c.get(), c_path(config.tagger).c_str());
    else if (config.default_tagger)
        call(relata_config_set_default_tagger, c.get());
    for (const auto &[label, type] : config.type_map)
        call(relata_config_map_type, c.get(), c_string(label).c_str(), c_string(type).c_str());
    return c;
}

inline Handle<relata_options> to_c(const Options &options) {
    Handle<relata_options> c(relata_options_new(), relata_options_free);
    if (options.threshold) call(relata_options_set_threshold, c.get(), *options.threshold);
    for (const auto &name : options.relations)
        call(relata_options_add_relation, c.get(), c_string(name).c_str());
    call(relata_options_set_offsets, c.get(), static_cast<uint32_t>(options.offsets));
    if (options.cancel) call(relata_options_set_cancel, c.get(), options.cancel->handle());
    call(relata_options_set_hard_filter, c.get(), uint32_t{options.hard_filter});
    return c;
}

} // namespace detail
} // namespace relata

#endif
