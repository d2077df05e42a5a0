// A host that links an ONNX Runtime of its own: beside GRAPH host-first|relata-first
// It prints that runtime's version and the outputs of its graph, and relata's triples.

#include <iostream>

#include <onnxruntime_cxx_api.h>
#include <relata.hpp>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    std::optional<relata::Model> model;
    if (std::string_view(argv[2]) == "relata-first") model = relata::Model::default_extractor();
    size_t outputs = 0;
    {
        Ort::Env environment;
        Ort::Session session(environment, argv[1], Ort::SessionOptions());
        if (!model) model = relata::Model::default_extractor();
        const char *names[] = {"head_types", "tail_types", "constraints"};
        outputs = session.Run(Ort::RunOptions(), nullptr, nullptr, 0, names, 3).size();
    }
    std::cout << Ort::GetVersionString() << ' ' << outputs << ' '
              << model->extract("Ines was born in Porto.").triples.size() << '\n';
}
