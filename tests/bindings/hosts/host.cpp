// Takes the commands that ../host.rs describes.

#include <chrono>
#include <fstream>
#include <sstream>

#include "transcript.hpp"

namespace {

using Fields = std::vector<std::string>;

std::optional<relata::Model> model;
std::vector<Fields> rows;
std::vector<std::string> texts;
std::vector<relata::Extraction> kept;

Fields split(const std::string &line) {
    Fields fields;
    std::istringstream stream(line + '\t');
    for (std::string field; std::getline(stream, field, '\t');) fields.push_back(field);
    return fields;
}

std::string open(const Fields &command) {
    const std::string &name = command[1], &typing = command[4];
    relata::Config config{command[2], 0, command[3]};
    config.default_tagger = typing == "tagger";
    if (!config.default_tagger) config.gazetteer = typing;
    model.reset();
    model = name == "extractor" ? relata::Model::default_extractor(config)
            : name == "scorer"  ? relata::Model::default_scorer(config)
                                : relata::Model::open(name, config);
    return model->info();
}

void load(const std::string &path) {
    rows.clear();
    texts.clear();
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        texts.push_back(rows.emplace_back(split(line))[0]);
}

// Cuts the rows into batches, and then times `job` on them.
template <class Item, class Job>
std::string timed(const Fields &command, Item (*item)(size_t row), Job job) {
    std::vector<std::vector<Item>> batches;
    for (size_t row = 0; row < std::stoul(command[1]); row++) {
        if (row % std::stoul(command[2]) == 0) batches.emplace_back();
        batches.back().push_back(item(row));
    }
    double result = 0;
    auto start = std::chrono::steady_clock::now();
    for (const auto &batch : batches) job(batch, result);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    return std::to_string(seconds.count()) + '\t' + std::to_string(result);
}

size_t number_of(size_t row) { return row; }

std::string_view text_of(size_t row) { return texts[row]; }

relata::RawDocument document_of(size_t row) { return {"", texts[row]}; }

relata::Instance instance_of(size_t number) {
    const Fields &row = rows[number];
    return {row[0], {row[1], row[3], row[2]}, {row[4], row[6], row[5]}};
}

std::string answer(const Fields &command) {
    if (command[0] == "open") return open(command);
    if (command[0] == "extract")
        return timed(command, text_of, [](const auto &batch, double &triples) {
            for (const auto &found : model->extract_batch(batch))
                triples += static_cast<double>(found.triples.size());
        });
    if (command[0] == "score")
        return timed(command, instance_of, [](const auto &batch, double &best) {
            best = model->score(batch).bags.back().evidence[0].score;
        });
    if (command[0] == "facts")
        return timed(command, document_of, [](const auto &batch, double &facts) {
            auto bags = model->bags();
            bags.add_documents(batch);
            facts += static_cast<double>(bags.rank().size());
        });
    if (command[0] == "terms")
        return timed(command, number_of, [](const auto &batch, double &terms) {
            for (size_t row : batch)
                terms += static_cast<double>(model->index_terms(texts[row], kept[row]).size());
        });
    if (command[0] == "load") {
        load(command[1]);
    } else if (command[0] == "keep") {
        kept = model->extract_batch(texts);
    } else {
        relata::Options options;
        options.offsets =
            command.at(1) == "utf16" ? relata::Offsets::utf16 : relata::Offsets::bytes;
        print_transcript(*model, texts, options);
    }
    return "";
}

} // namespace

int main() {
    for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
        try {
            say("ok\t", answer(split(line)));
        } catch (const relata::Error &error) {
            say("error\t", error.what());
        }
    }
}
