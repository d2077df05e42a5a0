package relata;

import com.sun.jna.Callback;
import com.sun.jna.Pointer;

/**
 * The functions of {@code relata.h}, which {@link Library#load} binds. A {@code size_t} is a long,
 * a record of 32-bit fields is a run of ints, and an output is an array of one.
 */
@SuppressWarnings({"checkstyle:MethodName", "checkstyle:OverloadMethodsDeclarationOrder"})
final class Abi {
  static final int VERSION = 1;
  static final int NONE = -1;
  static final int OFFSETS_UTF16 = 1;
  static final int TERM_SIZE = 256;
  static final int SUBJECT_IS_ID = 1;
  static final int OBJECT_IS_ID = 2;
  static final int LOG_ERROR = 1;
  static final int LOG_WARNING = 2;

  static final int STATUS_BYTES = 4;
  static final int DOCUMENT_BYTES = 32;
  static final int ENTITY_BYTES = 16;
  static final int TRIPLE_BYTES = 16;
  static final int INSTANCE_BYTES = 44;
  static final int BAG_BYTES = 56;
  static final int EVIDENCE_BYTES = 16;
  static final int TERM_BYTES = 24;
  static final int ENTITY_TYPE_BYTES = 8;
  static final int FACT_BYTES = 120;
  static final int QUOTE_BYTES = 72;

  /** A {@code relata_log_callback}. */
  public interface Log extends Callback {
    void invoke(Pointer userData, int level, Pointer message);
  }

  private Abi() {}

  static native Pointer relata_library_version();

  static native void relata_library_set_log(Log callback, Pointer userData);

  static native int relata_error_status(Pointer error);

  static native Pointer relata_error_message(Pointer error);

  static native void relata_error_free(Pointer error);

  static native Pointer relata_config_new();

  static native int relata_config_set_device(Pointer config, byte[] device, long[] error);

  static native int relata_config_set_threads(Pointer config, int threads, long[] error);

  static native int relata_config_set_runtime(Pointer config, byte[] path, long[] error);

  static native int relata_config_set_gazetteer(Pointer config, byte[] path, long[] error);

  static native int relata_config_set_tagger(Pointer config, byte[] path, long[] error);

  static native int relata_config_set_default_tagger(Pointer config, long[] error);

  static native int relata_config_map_type(Pointer config, byte[] label, byte[] type, long[] error);

  static native void relata_config_free(Pointer config);

  static native Pointer relata_options_new();

  static native int relata_options_set_threshold(Pointer options, float threshold, long[] error);

  static native int relata_options_add_relation(Pointer options, byte[] name, long[] error);

  static native int relata_options_set_offsets(Pointer options, int unit, long[] error);

  static native int relata_options_set_hard_filter(Pointer options, int isOn, long[] error);

  static native int relata_options_set_cancel(Pointer options, Pointer cancel, long[] error);

  static native void relata_options_free(Pointer options);

  static native Pointer relata_cancel_new();

  static native void relata_cancel_trigger(Pointer cancel);

  static native void relata_cancel_free(Pointer cancel);

  static native int relata_model_open_default_extractor(Pointer config, long[] model, long[] error);

  static native int relata_model_open_default_scorer(Pointer config, long[] model, long[] error);

  static native int relata_model_open(byte[] path, Pointer config, long[] model, long[] error);

  static native int relata_model_open_memory(
      byte[] bytes, long size, Pointer config, long[] model, long[] error);

  static native int relata_model_relation_count(Pointer model);

  static native Pointer relata_model_relation_name(Pointer model, int index);

  static native int relata_model_find_relation(
      Pointer model, byte[] name, int[] index, long[] error);

  static native int relata_model_type_count(Pointer model);

  static native Pointer relata_model_type_name(Pointer model, int index);

  static native int relata_model_find_type(Pointer model, byte[] name, int[] index, long[] error);

  static native Pointer relata_model_fingerprint(Pointer model);

  static native Pointer relata_model_info(Pointer model);

  static native void relata_model_free(Pointer model);

  static native int relata_model_extract(
      Pointer model,
      byte[] text,
      long textSize,
      long[] offsets,
      long count,
      Pointer options,
      Pointer result,
      long[] error);

  static native int relata_model_relate(
      Pointer model,
      byte[] text,
      long textSize,
      long[] offsets,
      long count,
      int[] entities,
      long entityCount,
      long[] entityOffsets,
      Pointer options,
      Pointer result,
      long[] error);

  static native Pointer relata_extraction_new();

  static native Pointer relata_extraction_statuses(Pointer result, long[] count);

  static native Pointer relata_extraction_message(Pointer result, long document);

  static native Pointer relata_extraction_documents(Pointer result, long[] count);

  static native Pointer relata_extraction_entities(Pointer result, long[] count);

  static native Pointer relata_extraction_typed_by(Pointer result, long[] count);

  static native Pointer relata_extraction_triples(Pointer result, long[] count);

  static native void relata_extraction_free(Pointer result);

  static native int relata_model_score(
      Pointer model,
      byte[] text,
      long textSize,
      long[] offsets,
      long count,
      int[] instances,
      long instanceCount,
      Pointer options,
      Pointer result,
      long[] error);

  static native Pointer relata_scores_new();

  static native Pointer relata_scores_statuses(Pointer result, long[] count);

  static native Pointer relata_scores_message(Pointer result, long instance);

  static native Pointer relata_scores_bags(Pointer result, long[] count);

  static native Pointer relata_scores_ids(Pointer result, long[] count);

  static native Pointer relata_scores_types(Pointer result, long[] count);

  static native Pointer relata_scores_values(Pointer result, long[] count);

  static native Pointer relata_scores_evidence(Pointer result, long[] count);

  static native void relata_scores_free(Pointer result);

  static native int relata_bags_new(Pointer model, long[] bags, long[] error);

  static native int relata_bags_add_documents(
      Pointer bags,
      byte[] text,
      long textSize,
      long[] offsets,
      long count,
      byte[] ids,
      long idsSize,
      long[] idOffsets,
      Pointer options,
      Pointer report,
      long[] error);

  static native int relata_bags_add_instances(
      Pointer bags,
      byte[] text,
      long textSize,
      long[] offsets,
      long count,
      int[] instances,
      long instanceCount,
      long firstNumber,
      Pointer options,
      Pointer report,
      long[] error);

  static native int relata_bags_merge(Pointer bags, Pointer other, Pointer options, long[] error);

  static native int relata_bags_save(Pointer bags, int parts, Pointer result, long[] error);

  static native int relata_bags_load(
      Pointer bags, byte[] bytes, long size, Pointer options, long[] error);

  static native long relata_bags_pair_count(Pointer bags);

  static native int relata_bags_rank(Pointer bags, Pointer options, Pointer result, long[] error);

  static native void relata_bags_free(Pointer bags);

  static native Pointer relata_report_new();

  static native Pointer relata_report_statuses(Pointer report, long[] count);

  static native Pointer relata_report_message(Pointer report, long item);

  static native void relata_report_free(Pointer report);

  static native Pointer relata_saved_new();

  static native Pointer relata_saved_bytes(Pointer result, long[] count);

  static native Pointer relata_saved_offsets(Pointer result, long[] count);

  static native void relata_saved_free(Pointer result);

  static native Pointer relata_facts_new();

  static native Pointer relata_facts_records(Pointer result, long[] count);

  static native Pointer relata_facts_quotes(Pointer result, long[] count);

  static native Pointer relata_facts_text(Pointer result, long[] count);

  static native void relata_facts_free(Pointer result);

  static native int relata_model_index_terms(
      Pointer model,
      byte[] text,
      long textSize,
      int[] entities,
      long entityCount,
      int[] triples,
      long tripleCount,
      byte[] ids,
      long idsSize,
      long[] idOffsets,
      Pointer options,
      Pointer result,
      long[] error);

  static native int relata_model_query_term(
      Pointer model,
      byte[] subject,
      byte[] relation,
      byte[] object,
      int flags,
      byte[] term,
      long[] error);

  static native Pointer relata_terms_new();

  static native Pointer relata_terms_records(Pointer result, long[] count);

  static native Pointer relata_terms_text(Pointer result, long[] count);

  static native void relata_terms_free(Pointer result);
}
