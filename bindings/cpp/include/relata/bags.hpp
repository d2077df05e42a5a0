// Bags that grow, merge, are saved, and are ranked into facts.

#ifndef RELATA_BAGS_HPP
#define RELATA_BAGS_HPP

#include "facts.hpp"
#include "scores.hpp"

namespace relata {

/// A raw document, after the id that evidence knows it by.
struct RawDocument {
    std::string_view id, text;
};

/// What is known of each ordered pair of entities. Its memory follows the number of pairs. One
/// thread at a time may use it, and it may outlive its model. Once moved from, its calls throw.
class Bags {
  public:
    /// Finds the entities of each document, and adds each pair that shares a sentence. A sentence
    /// that a bag already has counts once, so a call that threw can be repeated. Returns the
    /// documents that were left out, by index.
    std::map<size_t, Error> add_documents(const std::vector<RawDocument> &documents,
                                          const Options &options = {}) {
        detail::Strings texts, ids;
        for (const auto &[id, text] : documents) {
            ids.push(id);
            texts.push(text);
        }
        Report report(relata_report_new(), relata_report_free);
        detail::call(relata_bags_add_documents, handle(), texts.text.data(), texts.text.size(),
                     texts.offsets.data(), texts.count(), ids.text.data(), ids.text.size(),
                     ids.offsets.data(), detail::to_c(options).get(), report.get());
        return detail::rejected(report.get(), relata_report_statuses, relata_report_message, {});
    }

    /// Scores instances as Model::score does, and adds each to its bag, repeated or not. Evidence
    /// knows instance i by the number `first_number + i`. Returns those that were left out, by
    /// index. If it throws, some may have been added.
    std::map<size_t, Error> add_instances(const std::vector<Instance> &instances,
                                          uint64_t first_number, const Options &options = {}) {
        relata_bags *bags = handle();
        const auto [strings, records, refusals] = detail::to_c(*model_, instances);
        Report report(relata_report_new(), relata_report_free);
        detail::call(relata_bags_add_instances, bags, strings.text.data(), strings.text.size(),
                     strings.offsets.data(), strings.count(), records.data(), records.size(),
                     first_number, detail::to_c(options).get(), report.get());
        return detail::rejected(report.get(), relata_report_statuses, relata_report_message,
                                refusals);
    }

    /// Adds what `other` holds, as if its input had been added here. It must be other bags of the
    /// same model.
    void merge(const Bags &other, const Options &options = {}) {
        detail::call(relata_bags_merge, handle(), other.handle(), detail::to_c(options).get());
    }

    /// The bags as bytes, which `load` reads in this release and every later one.
    std::string save() const { return std::move(save_parts(1)[0]); }

    /// The same in so many parts, from 1 to 65536. A pair is in the same part whichever bags it is
    /// saved from, so machines can each load one part of everyone's bags, and rank it.
    std::vector<std::string> save_parts(size_t count) const {
        detail::Handle<relata_saved> saved(relata_saved_new(), relata_saved_free);
        detail::call(relata_bags_save, handle(), detail::narrow(count), saved.get());
        const auto *bytes =
            reinterpret_cast<const char *>(relata_saved_bytes(saved.get(), nullptr));
        const uint64_t *offsets = relata_saved_offsets(saved.get(), nullptr);
        std::vector<std::string> parts;
        for (size_t p = 0; p < count; p++)
            parts.emplace_back(bytes + offsets[p], bytes + offsets[p + 1]);
        return parts;
    }

    /// Merges saved bags into these. Bytes that are refused change nothing. Any model that has
    /// their types and relations can load bags of documents; bags of instances need their own.
    void load(std::string_view saved, const Options &options = {}) {
        detail::call(relata_bags_load, handle(), saved.data(), saved.size(),
                     detail::to_c(options).get());
    }

    /// The number of ordered pairs of entities.
    uint64_t pairs() const { return relata_bags_pair_count(handle()); }

    /// The facts that score above the threshold, the best first. It scores the documents' sentences
    /// each time. More can be added afterwards.
    std::vector<Fact> rank(const Options &options = {}) {
        detail::Handle<relata_facts> result(relata_facts_new(), relata_facts_free);
        detail::call(relata_bags_rank, handle(), detail::to_c(options).get(), result.get());
        return detail::from_c(*model_, result.get());
    }

  private:
    friend class Model;
    using Report = detail::Handle<relata_report>;

    explicit Bags(std::shared_ptr<const detail::Labelled> model) : model_(std::move(model)) {
        relata_bags *bags = nullptr;
        detail::call(relata_bags_new, model_->handle.get(), &bags);
        handle_.reset(bags);
    }

    relata_bags *handle() const {
        if (!handle_ || !model_) throw Error(RELATA_ERROR_ARGUMENT, "the bags were moved from");
        return handle_.get();
    }

    std::shared_ptr<const detail::Labelled> model_;
    detail::Handle<relata_bags> handle_{nullptr, relata_bags_free};
};

} // namespace relata

#endif
