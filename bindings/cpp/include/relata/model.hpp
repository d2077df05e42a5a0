// An open model: the entry point of every job.

#ifndef RELATA_MODEL_HPP
#define RELATA_MODEL_HPP

#include <initializer_list>

#include "bags.hpp"
#include "extraction.hpp"
#include "library.hpp"
#include "scores.hpp"
#include "search.hpp"

namespace relata {

/// An open model. Any number of threads may call it at once. Copies share its weights, which are
/// freed with the last of them.
class Model {
  public:
    /// Opens the built-in English extractor.
    static Model default_extractor(const Config &config = {}) {
        return opened(config, relata_model_open_default_extractor);
    }

    /// Opens the built-in English scorer.
    static Model default_scorer(const Config &config = {}) {
        return opened(config, relata_model_open_default_scorer);
    }

    /// Opens a .relata file.
    static Model open(const std::filesystem::path &path, const Config &config = {}) {
        return opened(config, relata_model_open, detail::c_path(path).c_str());
    }

    /// Opens a .relata file that is in memory. The bytes are not needed afterwards.
    static Model from_bytes(std::string_view bytes, const Config &config = {}) {
        return opened(config, relata_model_open_memory, bytes.data(), bytes.size());
    }

    // A move is a copy, so that no Model is ever empty.
    Model(const Model &) = default;
    Model &operator=(const Model &) = default;

    /// The names of the relations. For a scorer, the first is NA.
    const std::vector<std::string> &relations() const noexcept { return model_->relations; }

    /// The names of the entity types.
    const std::vector<std::string> &types() const noexcept { return model_->types; }

    /// Changes whenever the model does. An index made with another fingerprint is stale.
    std::string fingerprint() const { return relata_model_fingerprint(handle()); }

    /// The manifest, with the device, thread count and runtime in use, as a JSON object.
    std::string info() const { return relata_model_info(handle()); }

    /// For calls to the C API. It lasts as long as the model.
    const relata_model *handle() const noexcept { return model_->handle.get(); }

    /// Finds the entities and triples of one text, of any length up to 64 MiB.
    Extraction extract(std::string_view text, const Options &options = {}) const {
        return detail::only(extract_batch({text}, options));
    }

    /// Like extract, on all workers, for any range of strings. A bad text gets its own `error`.
    template <class Texts = std::initializer_list<std::string_view>>
    std::vector<Extraction> extract_batch(const Texts &texts, const Options &options = {}) const {
        return detail::extract(*model_, strings(texts), options);
    }

    /// Relates the caller's entities in place of the model's own. The result keeps their order.
    Extraction relate(std::string_view text, std::vector<GivenEntity> entities,
                      const Options &options = {}) const {
        return detail::only(relate_batch({Document{text, std::move(entities)}}, options));
    }

    /// Like relate, on all workers. A bad document gets its own `error`.
    std::vector<Extraction> relate_batch(const std::vector<Document> &documents,
                                         const Options &options = {}) const {
        return detail::relate(*model_, documents, options);
    }

    /// Groups instances by their pair of entity ids, and scores each bag. Needs a scorer.
    Scores score(const std::vector<Instance> &instances, const Options &options = {}) const {
        return detail::score(*model_, instances, options);
    }

    /// Empty bags, which turn a corpus into ranked facts. Needs a scorer.
    Bags bags() const { return Bags(model_); }

    /// The terms to index `text` under, in the order that their evidence starts. `found` is what
    /// this model extracted from it, less any triples that you took out. `ids` is empty, or has the
    /// caller's id for each of the entities; an empty id is none.
    template <class Ids = std::initializer_list<std::string_view>>
    std::vector<Term> index_terms(std::string_view text, const Extraction &found,
                                  const Ids &ids = {}) const {
        return detail::index_terms(*model_, text, found, strings(ids));
    }

    /// The one term that finds such triples, as in `query_term(any, "employer", "Sony")`. A
    /// relation that the model lacks is an error.
    std::string query_term(const Wanted &subject, std::optional<std::string_view> relation,
                           const Wanted &object) const {
        return detail::query_term(*model_, subject, relation, object);
    }

  private:
    explicit Model(detail::Handle<relata_model> handle)
        : model_(std::make_shared<detail::Labelled>(std::move(handle))) {}

    template <class Open, class... Source>
    static Model opened(const Config &config, Open open, Source... source) {
        detail::check_abi();
        relata_model *model = nullptr;
        detail::call(open, source..., detail::to_c(config).get(), &model);
        return Model({model, relata_model_free});
    }

    template <class Range> static detail::Strings strings(const Range &range) {
        detail::Strings all;
        for (const auto &string : range) all.push(string);
        return all;
    }

    std::shared_ptr<const detail::Labelled> model_;
};

} // namespace relata

#endif
