// relata: turns text into (subject, relation, object) facts. MIT OR Apache-2.0.
// Generated from src/capi by `make header`.
//
//     const char *text = "Marie Curie was born in Warsaw.";
//     uint64_t offsets[] = {0, strlen(text)};
//     relata_model *model;
//     relata_error *error;
//     relata_extraction *result = relata_extraction_new();
//     if (relata_model_open_default_extractor(NULL, &model, &error) ||
//         relata_model_extract(model, text, strlen(text), offsets, 1, NULL, result, &error))
//         fprintf(stderr, "%s\n", relata_error_message(error));
//     size_t count;
//     const relata_entity *entities = relata_extraction_entities(result, NULL);
//     const relata_triple *triples = relata_extraction_triples(result, &count);
//     for (size_t i = 0; i < count; i++) {
//         relata_entity s = entities[triples[i].subject], o = entities[triples[i].object];
//         printf("%.*s | %s | %.*s\n", (int)(s.end - s.start), text + s.start,
//                relata_model_relation_name(model, triples[i].relation),
//                (int)(o.end - o.start), text + o.start);
//     }
//     relata_error_free(error);
//     relata_extraction_free(result);
//     relata_model_free(model);
//
// Memory. Each handle has a _free, which takes NULL; handles may be freed in any order. Inputs are
// only read during the call. Returned strings and arrays belong to the handle that gave them. An
// empty array is NULL, and its `count` may be NULL if you do not need it.
//
// Errors. A call that can fail returns a status, 0 for success. Unless `error` is NULL, `*error` is
// then NULL or an error for you to free. A NULL `config` or `options` means the defaults; any other
// NULL that a call cannot use is an error, and a getter returns 0 or NULL for it.
//
// Threads. Each type says how it may be shared. The library keeps no state for a thread, and never
// prints, exits or uses the network.
//
// Text. All of it is UTF-8. Names and paths end in a NUL; a batch's text need not, and may hold one.
//
// Versions. Functions and constants are only ever added, and a record's layout never changes.

#ifndef RELATA_H
#define RELATA_H

#include <stddef.h>
#include <stdint.h>

// The major version of the ABI that this header describes. Within one, the ABI only grows.
#define RELATA_ABI_VERSION 1

// In place of an index: there is none.
#define RELATA_NONE 4294967295

// Spans count bytes of UTF-8.
#define RELATA_OFFSETS_BYTES 0

// Spans count UTF-16 code units, as Java does.
#define RELATA_OFFSETS_UTF16 1

// The size of a buffer that holds any term and its NUL.
#define RELATA_TERM_SIZE 256

// A flag of a query: its subject is an id, not a name.
#define RELATA_SUBJECT_IS_ID 1

// A flag of a query: its object is an id, not a name.
#define RELATA_OBJECT_IS_ID 2

// The type was given with the entity.
#define RELATA_TYPED_BY_CALLER 0

// The gazetteer lists the entity's name.
#define RELATA_TYPED_BY_GAZETTEER 1

// A tagger read the type from the text.
#define RELATA_TYPED_BY_TAGGER 2

// Nothing typed the entity, so it has the model's "other" type.
#define RELATA_TYPED_BY_OTHER 3

// The outcome of a call, a document or an instance. Later versions may add failures.
enum relata_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Success.
  RELATA_OK = 0,
  // The call itself is wrong: a NULL, offsets that do not fit, or the other kind of model.
  RELATA_ERROR_ARGUMENT = 1,
  // A text, span, label or table cannot be used.
  RELATA_ERROR_INPUT = 2,
  // A text is over 64 MiB.
  RELATA_ERROR_TOO_LARGE = 3,
  // A file cannot be read.
  RELATA_ERROR_IO = 4,
  // The model file is damaged, or of a newer format.
  RELATA_ERROR_MODEL = 5,
  // No usable ONNX Runtime was found.
  RELATA_ERROR_RUNTIME = 6,
  // The device that was asked for is not available.
  RELATA_ERROR_DEVICE = 7,
  // The call's cancel token was triggered.
  RELATA_ERROR_CANCELLED = 8,
  // ONNX Runtime or relata failed on a valid call.
  RELATA_ERROR_INTERNAL = 9,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum relata_status relata_status;
#else
typedef int32_t relata_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How serious a log message is.
enum relata_log_level
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Something failed.
  RELATA_LOG_ERROR = 1,
  // Something may be wrong.
  RELATA_LOG_WARNING = 2,
  // Such as which runtime was loaded, or why "auto" passed over a device.
  RELATA_LOG_INFO = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum relata_log_level relata_log_level;
#else
typedef int32_t relata_log_level;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is known of each ordered pair of entities. Its memory follows the number of pairs. One
// thread at a time may use it, and it may outlive its model.
typedef struct relata_bags relata_bags;

// Stops calls. Any thread may trigger it at any time, and options that hold it may outlive it.
typedef struct relata_cancel relata_cancel;

// How to open a model. Threads may share it once it is set up, and models may outlive it.
typedef struct relata_config relata_config;

// A failure, with a message that names its cause. It never changes, so any thread may read it.
typedef struct relata_error relata_error;

// The result of extracting from a batch. One thread at a time may use it. Each call that is given
// it replaces its contents and reuses its memory, which ends the life of the arrays it returned.
typedef struct relata_extraction relata_extraction;

// Ranked facts. One thread at a time may use it. Each call that is given it replaces its contents
// and reuses its memory, which ends the life of the arrays it returned.
typedef struct relata_facts relata_facts;

// An open model. Any number of threads may call it at once, over one copy of its weights. The
// strings that it returns last as long as it does; results may outlive it.
typedef struct relata_model relata_model;

// The options of a call. Threads may share it once it is set up.
typedef struct relata_options relata_options;

// What became of each document or instance of a batch. One thread at a time may use it. Each call
// that is given it replaces its contents, which ends the life of the arrays it returned.
typedef struct relata_report relata_report;

// Saved bags, in parts. One thread at a time may use it. Each call that is given it replaces its
// contents and reuses its memory, which ends the life of the arrays it returned.
typedef struct relata_saved relata_saved;

// The result of scoring a batch. One thread at a time may use it. Each call that is given it
// replaces its contents and reuses its memory, which ends the life of the arrays it returned.
typedef struct relata_scores relata_scores;

// The index terms of a document. One thread at a time may use it. Each call that is given it
// replaces its contents and reuses its memory, which ends the life of the arrays it returned.
typedef struct relata_terms relata_terms;

// An entity in an instance.
typedef struct relata_mention {
  // The index of the string that is its id. With RELATA_NONE it has the gazetteer's, or else
  // its name is its id.
  uint32_t id;
  // The index of a string to find in the sentence, or RELATA_NONE to use `start` and `end`.
  uint32_t name;
  // Where it starts, from the start of its sentence.
  uint32_t start;
  // Just past its end.
  uint32_t end;
  // The index of its type, or RELATA_NONE to have it looked up.
  uint32_t type_index;
} relata_mention;

// A sentence that names two entities.
typedef struct relata_instance {
  // The index of the string that is the sentence. Instances may share one.
  uint32_t sentence;
  // The subject.
  struct relata_mention head;
  // The object.
  struct relata_mention tail;
} relata_instance;

// One mention of an entity.
typedef struct relata_entity {
  // Where it starts, from the start of its document.
  uint32_t start;
  // Just past its end.
  uint32_t end;
  // The index of its type. In a given entity, RELATA_NONE has it looked up.
  uint32_t type_index;
  // From 0 to 1. It is not read from a given entity.
  float score;
} relata_entity;

// Where one document's records are in a result's arrays. A document that failed has none.
typedef struct relata_document {
  // An index into relata_extraction_entities.
  uint64_t first_entity;
  // The number of its entities.
  uint64_t entity_count;
  // An index into relata_extraction_triples.
  uint64_t first_triple;
  // The number of its triples.
  uint64_t triple_count;
} relata_document;

// A part of a document.
typedef struct relata_span {
  // Where it starts, from the start of its document.
  uint32_t start;
  // Just past its end.
  uint32_t end;
} relata_span;

// A relation between two mentions.
typedef struct relata_triple {
  // Counted from its document's first entity.
  uint32_t subject;
  // The index of its relation.
  uint32_t relation;
  // Counted from its document's first entity.
  uint32_t object;
  // From 0 to 1.
  float score;
} relata_triple;

// A string in relata_facts_text.
typedef struct relata_string {
  // Where it starts.
  uint64_t start;
  // Its size, without the NUL that follows it.
  uint64_t size;
} relata_string;

// An entity's type, and where that came from.
typedef struct relata_entity_type {
  // The index of the type.
  uint32_t type_index;
  // One of RELATA_TYPED_BY_*.
  uint32_t typed_by;
} relata_entity_type;

// The subject or the object of a fact.
typedef struct relata_party {
  // The caller's or the gazetteer's, or else one made of its name.
  struct relata_string id;
  // Its usual name in the document of the best evidence. For an instance, its id.
  struct relata_string name;
  // Its type in the best evidence.
  struct relata_entity_type entity_type;
} relata_party;

// What a whole corpus says of two entities.
typedef struct relata_fact {
  // The head of its bag.
  struct relata_party subject;
  // The tail of its bag.
  struct relata_party object;
  // The index of its relation.
  uint32_t relation;
  // From 0 to 1: the two scores below, together.
  float score;
  // The scorer's, or -1 if no sentence names both entities.
  float bag_score;
  // The extractor's best, times those of the two mentions, or -1 if it did not find this triple.
  float triple_score;
  // The distinct sentences that name both entities, and at least 1.
  uint64_t sentences;
  // An index into relata_facts_quotes.
  uint64_t first_quote;
  // The number of its quotes: one to three, the best first.
  uint64_t quote_count;
} relata_fact;

// A passage that carried a fact. Its spans are into its document, in the unit of the call.
typedef struct relata_quote {
  // The id of its document.
  struct relata_string document;
  // As the document has it.
  struct relata_string text;
  // If it is an instance, its number.
  uint64_t instance;
  // Where the text is.
  struct relata_span span;
  // Where it names the subject.
  struct relata_span subject;
  // Where it names the object.
  struct relata_span object;
  // Its share of the bag's attention for the relation.
  float weight;
  // 1 for an instance, whose strings and spans are empty; otherwise 0.
  uint32_t is_instance;
} relata_quote;

// Takes a message, which lasts for the call. It may be called from several threads at once, and
// must not call relata.
typedef void (*relata_log_callback)(void *user_data, relata_log_level level, const char *message);

// The instances of one ordered pair of entity ids.
typedef struct relata_bag {
  // Where the subject's id starts in relata_scores_ids.
  uint64_t head_start;
  // Just past its end.
  uint64_t head_end;
  // Where the object's id starts in relata_scores_ids.
  uint64_t tail_start;
  // Just past its end.
  uint64_t tail_end;
  // The number of its instances.
  uint64_t sentences;
  // An index into relata_scores_evidence.
  uint64_t first_evidence;
  // The number of its evidence records.
  uint64_t evidence_count;
} relata_bag;

// A sentence that carried a relation's score.
typedef struct relata_evidence {
  // The index of the instance.
  uint64_t instance;
  // The index of the relation.
  uint32_t relation;
  // The instance's share of its bag's attention for that relation.
  float weight;
} relata_evidence;

// A token for a search index.
typedef struct relata_term {
  // Where its text starts in relata_terms_text. The text has no white space, and ends in a NUL.
  uint64_t text_start;
  // The size of its text, without the NUL.
  uint32_t text_size;
  // The index of its triple.
  uint32_t triple;
  // Where its evidence starts: at the triple's first mention.
  uint32_t start;
  // Just past the triple's last mention.
  uint32_t end;
} relata_term;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts empty bags. Needs a CGRE model. On failure `*bags` is NULL.
relata_status relata_bags_new(const struct relata_model *model,
                              struct relata_bags **bags,
                              struct relata_error **error);

// Finds the entities of `count` raw documents, and adds each pair that shares a sentence. A
// sentence that a bag already has counts once, so a call that failed can be repeated.
//
// Document i is the UTF-8 from `text + offsets[i]` up to `text + offsets[i + 1]`, and `ids` and
// `id_offsets` give its id in the same way. A bad document gets its own status in `report`, and
// the call still succeeds.
relata_status relata_bags_add_documents(struct relata_bags *bags,
                                        const char *text,
                                        size_t text_size,
                                        const uint64_t *offsets,
                                        size_t count,
                                        const char *ids,
                                        size_t ids_size,
                                        const uint64_t *id_offsets,
                                        const struct relata_options *options,
                                        struct relata_report *report,
                                        struct relata_error **error);

// Scores instances as relata_model_score does, and adds each to its bag. Every instance counts,
// repeated or not. Evidence knows instance i by the number `first_number + i`. A bad instance gets
// its own status in `report`. If the call itself fails, some may have been added.
relata_status relata_bags_add_instances(struct relata_bags *bags,
                                        const char *text,
                                        size_t text_size,
                                        const uint64_t *offsets,
                                        size_t count,
                                        const struct relata_instance *instances,
                                        size_t instance_count,
                                        uint64_t first_number,
                                        const struct relata_options *options,
                                        struct relata_report *report,
                                        struct relata_error **error);

// Adds what `other` holds, as if its input had been added to `bags`. It must be of the same model,
// and is not changed.
relata_status relata_bags_merge(struct relata_bags *bags,
                                const struct relata_bags *other,
                                const struct relata_options *options,
                                struct relata_error **error);

// Saves the bags in `parts` parts, from 1 to 65536, each of which relata_bags_load reads in this
// release and every later one. A pair is in the same part whichever bags it is saved from.
relata_status relata_bags_save(const struct relata_bags *bags,
                               uint32_t parts,
                               struct relata_saved *result,
                               struct relata_error **error);

// Merges one saved part into `bags`. Bytes that are refused change nothing. Any model that has
// their types and relations can load bags of documents; bags of instances need their own model.
relata_status relata_bags_load(struct relata_bags *bags,
                               const void *bytes,
                               size_t size,
                               const struct relata_options *options,
                               struct relata_error **error);

// The number of ordered pairs of entities.
uint64_t relata_bags_pair_count(const struct relata_bags *bags);

// Frees bags.
void relata_bags_free(struct relata_bags *bags);

// An empty report.
struct relata_report *relata_report_new(void);

// The status of each document or instance.
const relata_status *relata_report_statuses(const struct relata_report *report, size_t *count);

// Why a document or an instance was left out, or NULL if it was not.
const char *relata_report_message(const struct relata_report *report, size_t item);

// Frees a report.
void relata_report_free(struct relata_report *report);

// An empty result.
struct relata_saved *relata_saved_new(void);

// The bytes of all parts.
const uint8_t *relata_saved_bytes(const struct relata_saved *result, size_t *count);

// One more than there are parts. Part i is the bytes from offset i up to offset i + 1.
const uint64_t *relata_saved_offsets(const struct relata_saved *result, size_t *count);

// Frees a result.
void relata_saved_free(struct relata_saved *result);

// A config with the defaults.
struct relata_config *relata_config_new(void);

// "cpu" (the default), "cuda[:N]", "tensorrt[:N]", "webgpu", "coreml", "directml" or "auto".
// Only "auto" falls back to another device.
relata_status relata_config_set_device(struct relata_config *config,
                                       const char *device,
                                       struct relata_error **error);

// The number of worker threads. 0, the default, means the CPUs that the process may use. Models
// with the same number share their workers.
relata_status relata_config_set_threads(struct relata_config *config,
                                        uint32_t threads,
                                        struct relata_error **error);

// The path of ONNX Runtime's shared library. A process loads one runtime: the first that works.
relata_status relata_config_set_runtime(struct relata_config *config,
                                        const char *path,
                                        struct relata_error **error);

// Reads a TSV or CSV table of names, types and ids, or one that `relata gazetteer` has built. It
// types the entities that are given without a type, gives names their ids, and finds them in the
// documents that are added to bags.
relata_status relata_config_set_gazetteer(struct relata_config *config,
                                          const char *path,
                                          struct relata_error **error);

// The model file of an extractor or a tagger, for a scorer. It types the entities that neither
// the caller nor the gazetteer does, and finds those of the documents that are added to bags. With
// no tagger and no gazetteer, the built-in extractor finds them.
relata_status relata_config_set_tagger(struct relata_config *config,
                                       const char *path,
                                       struct relata_error **error);

// Makes the built-in extractor the tagger. It opens when it is first needed.
relata_status relata_config_set_default_tagger(struct relata_config *config,
                                               struct relata_error **error);

// Takes `label`, of the gazetteer or the tagger, to mean the model's type `type_name`.
relata_status relata_config_map_type(struct relata_config *config,
                                     const char *label,
                                     const char *type_name,
                                     struct relata_error **error);

// Frees a config.
void relata_config_free(struct relata_config *config);

// The status that came with the error.
relata_status relata_error_status(const struct relata_error *error);

// The message, which lasts as long as the error. It is "" for NULL.
const char *relata_error_message(const struct relata_error *error);

// Frees an error.
void relata_error_free(struct relata_error *error);

// Finds the entities and triples of `count` documents, each of any length up to 64 MiB. Needs an
// RRC model, or a tagger for the entities alone.
//
// Document i is the UTF-8 from `text + offsets[i]` up to `text + offsets[i + 1]`. A bad document
// gets its own status, and the call still succeeds. If the call fails, `result` is left empty.
relata_status relata_model_extract(const struct relata_model *model,
                                   const char *text,
                                   size_t text_size,
                                   const uint64_t *offsets,
                                   size_t count,
                                   const struct relata_options *options,
                                   struct relata_extraction *result,
                                   struct relata_error **error);

// Like relata_model_extract, but relates the caller's entities in place of the model's own.
//
// Document i has the entities from `entity_offsets[i]` up to `entity_offsets[i + 1]`, which must
// not overlap. The result lists them in the same order, so its triples lead back to the caller's
// ids. `entities` must not be an array of `result`.
relata_status relata_model_relate(const struct relata_model *model,
                                  const char *text,
                                  size_t text_size,
                                  const uint64_t *offsets,
                                  size_t count,
                                  const struct relata_entity *entities,
                                  size_t entity_count,
                                  const uint64_t *entity_offsets,
                                  const struct relata_options *options,
                                  struct relata_extraction *result,
                                  struct relata_error **error);

// An empty result.
struct relata_extraction *relata_extraction_new(void);

// The status of each document.
const relata_status *relata_extraction_statuses(const struct relata_extraction *result,
                                                size_t *count);

// Why a document failed, or NULL if it did not.
const char *relata_extraction_message(const struct relata_extraction *result, size_t document);

// A record for each document, in the order given.
const struct relata_document *relata_extraction_documents(const struct relata_extraction *result,
                                                          size_t *count);

// The entities of all documents.
const struct relata_entity *relata_extraction_entities(const struct relata_extraction *result,
                                                       size_t *count);

// For each of those entities, its span in bytes, whatever the unit of the call.
const struct relata_span *relata_extraction_byte_spans(const struct relata_extraction *result,
                                                       size_t *count);

// For each of those entities, where its type came from: one of RELATA_TYPED_BY_*.
const uint32_t *relata_extraction_typed_by(const struct relata_extraction *result, size_t *count);

// The triples of all documents. A document has each (subject text, relation, object text) once.
const struct relata_triple *relata_extraction_triples(const struct relata_extraction *result,
                                                      size_t *count);

// Frees a result.
void relata_extraction_free(struct relata_extraction *result);

// The facts that score above the threshold, the best first. It scores the documents' sentences
// each time. More can be added afterwards. If the call fails, `result` is left empty.
relata_status relata_bags_rank(struct relata_bags *bags,
                               const struct relata_options *options,
                               struct relata_facts *result,
                               struct relata_error **error);

// An empty result.
struct relata_facts *relata_facts_new(void);

// The facts, the best first.
const struct relata_fact *relata_facts_records(const struct relata_facts *result, size_t *count);

// The evidence of all facts.
const struct relata_quote *relata_facts_quotes(const struct relata_facts *result, size_t *count);

// The bytes of their strings.
const char *relata_facts_text(const struct relata_facts *result, size_t *count);

// Frees a result.
void relata_facts_free(struct relata_facts *result);

// The library's version, such as "0.1.0".
const char *relata_library_version(void);

// The RELATA_ABI_VERSION that the library was built with.
uint32_t relata_library_abi_version(void);

// Sends the messages of relata and ONNX Runtime to `callback`, or for NULL nowhere, which is the
// default. Once this returns, the callback before is neither running nor called again.
void relata_library_set_log(relata_log_callback callback, void *user_data);

// Opens the built-in English extractor. On failure `*model` is NULL.
relata_status relata_model_open_default_extractor(const struct relata_config *config,
                                                  struct relata_model **model,
                                                  struct relata_error **error);

// Opens the built-in English scorer. On failure `*model` is NULL.
relata_status relata_model_open_default_scorer(const struct relata_config *config,
                                               struct relata_model **model,
                                               struct relata_error **error);

// Opens a .relata file. On failure `*model` is NULL.
relata_status relata_model_open(const char *path,
                                const struct relata_config *config,
                                struct relata_model **model,
                                struct relata_error **error);

// Opens a .relata file that is in memory. The bytes are not needed afterwards.
relata_status relata_model_open_memory(const void *bytes,
                                       size_t size,
                                       const struct relata_config *config,
                                       struct relata_model **model,
                                       struct relata_error **error);

// The number of relations. For a CGRE model, relation 0 is NA.
uint32_t relata_model_relation_count(const struct relata_model *model);

// A relation's name, or NULL if there is no such relation.
const char *relata_model_relation_name(const struct relata_model *model, uint32_t index);

// The number of entity types.
uint32_t relata_model_type_count(const struct relata_model *model);

// A type's name, or NULL if there is no such type.
const char *relata_model_type_name(const struct relata_model *model, uint32_t index);

// The index of the relation with this name. An unknown name is an error that lists the known ones.
relata_status relata_model_find_relation(const struct relata_model *model,
                                         const char *name,
                                         uint32_t *index,
                                         struct relata_error **error);

// The index of the type with this name. An unknown name is an error that lists the known ones.
relata_status relata_model_find_type(const struct relata_model *model,
                                     const char *name,
                                     uint32_t *index,
                                     struct relata_error **error);

// Changes whenever the model does. An index made with another fingerprint is stale.
const char *relata_model_fingerprint(const struct relata_model *model);

// The manifest, with the device, thread count and runtime in use, as a JSON object.
const char *relata_model_info(const struct relata_model *model);

// Frees a model. No call may be using it.
void relata_model_free(struct relata_model *model);

// Options with the defaults.
struct relata_options *relata_options_new(void);

// Reports what scores above `threshold`, from 0 to 1, in place of the model's own threshold.
relata_status relata_options_set_threshold(struct relata_options *options,
                                           float threshold,
                                           struct relata_error **error);

// Adds a relation to those wanted. With none added, all are. One that the model lacks fails the
// call that uses these options.
relata_status relata_options_add_relation(struct relata_options *options,
                                          const char *name,
                                          struct relata_error **error);

// The unit of spans, given and returned: RELATA_OFFSETS_BYTES (the default) or
// RELATA_OFFSETS_UTF16. The `offsets` of a batch always count bytes.
relata_status relata_options_set_offsets(struct relata_options *options,
                                         uint32_t unit,
                                         struct relata_error **error);

// Unless `is_on` is 0, has a scorer rule a relation out for a pair of types that its constraints
// do not list. For bags of instances, set it both to add them and to rank them.
relata_status relata_options_set_hard_filter(struct relata_options *options,
                                             uint32_t is_on,
                                             struct relata_error **error);

// Lets `cancel` stop the calls that use these options.
relata_status relata_options_set_cancel(struct relata_options *options,
                                        const struct relata_cancel *cancel,
                                        struct relata_error **error);

// Frees options.
void relata_options_free(struct relata_options *options);

// A token that has not been triggered.
struct relata_cancel *relata_cancel_new(void);

// Makes every call that holds the token fail with RELATA_ERROR_CANCELLED, now and later.
void relata_cancel_trigger(const struct relata_cancel *cancel);

// Frees a token.
void relata_cancel_free(struct relata_cancel *cancel);

// Groups instances by their pair of entity ids, and scores each bag. Needs a CGRE model.
//
// Instances refer to `count` strings: string i is the UTF-8 from `text + offsets[i]` up to
// `text + offsets[i + 1]`. A bad instance gets its own status and is left out, and the call still
// succeeds. If the call fails, `result` is left empty.
relata_status relata_model_score(const struct relata_model *model,
                                 const char *text,
                                 size_t text_size,
                                 const uint64_t *offsets,
                                 size_t count,
                                 const struct relata_instance *instances,
                                 size_t instance_count,
                                 const struct relata_options *options,
                                 struct relata_scores *result,
                                 struct relata_error **error);

// An empty result.
struct relata_scores *relata_scores_new(void);

// The status of each instance.
const relata_status *relata_scores_statuses(const struct relata_scores *result, size_t *count);

// Why an instance was left out, or NULL if it was not.
const char *relata_scores_message(const struct relata_scores *result, size_t instance);

// The bags, in the order that they first appear.
const struct relata_bag *relata_scores_bags(const struct relata_scores *result, size_t *count);

// The bytes of the bags' entity ids, with no NULs between them.
const char *relata_scores_ids(const struct relata_scores *result, size_t *count);

// Bag b's subject has the type at `2 * b`, and its object the next: those of the sentence that
// its best relation weighs most.
const struct relata_entity_type *relata_scores_types(const struct relata_scores *result,
                                                     size_t *count);

// Bag b's score for relation r is at `b * relata_model_relation_count(model) + r`. A bag's scores
// do not sum to 1.
const float *relata_scores_values(const struct relata_scores *result, size_t *count);

// The evidence of all bags. A bag has it for its best wanted relation other than NA, then for any
// others above the threshold: up to three sentences each, the heaviest first.
const struct relata_evidence *relata_scores_evidence(const struct relata_scores *result,
                                                     size_t *count);

// Frees a result.
void relata_scores_free(struct relata_scores *result);

// The terms to index one document under, from its text and its part of an extraction. Triples may
// have been left out. Of `options`, only the unit of offsets counts.
//
// `id_offsets` is NULL, or has `entity_count + 1` offsets into `ids` that give each entity the
// caller's id for it; an empty id is none. If the call fails, `result` is left empty.
relata_status relata_model_index_terms(const struct relata_model *model,
                                       const char *text,
                                       size_t text_size,
                                       const struct relata_entity *entities,
                                       size_t entity_count,
                                       const struct relata_triple *triples,
                                       size_t triple_count,
                                       const char *ids,
                                       size_t ids_size,
                                       const uint64_t *id_offsets,
                                       const struct relata_options *options,
                                       struct relata_terms *result,
                                       struct relata_error **error);

// Writes the one term that finds the triples with this subject, relation and object into `term`,
// which has RELATA_TERM_SIZE bytes. NULL stands for any, but one of the three is needed. A
// relation that the model lacks is an error. `flags` is 0, or says which entities are ids.
relata_status relata_model_query_term(const struct relata_model *model,
                                      const char *subject,
                                      const char *relation,
                                      const char *object,
                                      uint32_t flags,
                                      char *term,
                                      struct relata_error **error);

// An empty result.
struct relata_terms *relata_terms_new(void);

// The terms, in the order that their evidence starts.
const struct relata_term *relata_terms_records(const struct relata_terms *result, size_t *count);

// The bytes of the terms' texts.
const char *relata_terms_text(const struct relata_terms *result, size_t *count);

// Frees a result.
void relata_terms_free(struct relata_terms *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RELATA_H */
