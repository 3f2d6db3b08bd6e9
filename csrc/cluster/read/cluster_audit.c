#include "cluster/read/cluster_audit.h"

#include "base/base64.h"
#include "cluster/document/document.h"
#include "cluster/document/terms.h"
#include "cluster/document/variant_table.h"
#include "cluster/document/word_fields.h"
#include "cluster/read/lookup.h"

void cluster_audit_prepare(View *view, Arena *scratch) {
  EACH(type, view->state.types) view_tree(view, scratch, type);
}

static void close_types_before(ClusterAudit *of, View *view, Arena *scratch, const Schema *next) {
  for (; of->closed_types < view->schemas->count && view->schemas->items[of->closed_types] != next;
       of->closed_types++) {
    const Schema *schema = view->schemas->items[of->closed_types];
    const ClusterType *type = view_type(view, schema);
    audit_close_type(&of->audit, schema, type->count, view_tree(view, scratch, type));
    of->last_pk = 0;
  }
}

// Sort keys of another ICU version cannot be made again. They lie in the shared fields, and order the table of
// variants.
static bool has_sort_keys(Text field) {
  Text number = text_after(field, MIN(field.size, 1));
  return text_equal(field, TEXT("variants")) ||
         (text_starts_with(field, TEXT("a")) && take_decimal(&number) >= PLAIN_FIELDS);
}

static bool is_comparable(const ClusterType *type, Text field) {
  if (text_equal(field, TEXT("ended"))) return false;
  if (is_word_field(field)) return type->analysis == analysis_version();
  return type->collation == collation_version() || !has_sort_keys(field);
}

// A cluster takes a list as a set, and its order follows which fields varied when it was written.
static uint64_t hash_of_value(Arena *scratch, const Json *value) {
  if (value->kind != JSON_ARRAY) return text_hash(json_encode(scratch, value));
  Numbers hashes = {0};
  EACH_CHILD(item, value) {
    int64_t hash = (int64_t)text_hash(item->text);
    *PUSH(scratch, hashes) = hash;
  }
  numbers_make_set(&hashes);
  return text_hash((Text){hashes.count ? (const char *)hashes.items : "", hashes.count * sizeof *hashes.items});
}

static uint64_t hash_of_fields(Arena *scratch, const ClusterType *type, const Json *document) {
  uint64_t sum = 0;
  EACH_CHILD(field, document)
    if (is_comparable(type, field->key) && !text_equal(field->key, TEXT("variants")))
      sum += scramble(text_hash(field->key) ^ hash_of_value(scratch, field));
  return sum;
}

static bool documents_agree(Arena *scratch, const ClusterType *type, const Json *expected, const Json *stored) {
  if (hash_of_fields(scratch, type, expected) != hash_of_fields(scratch, type, stored)) return false;
  if (!is_comparable(type, TEXT("variants"))) return true;
  const Json *wanted = json_get(expected, "variants"), *found = json_get(stored, "variants");
  if (!wanted || !found) return wanted == found;
  return variant_tables_agree(base64_decode(scratch, wanted->text), base64_decode(scratch, found->text));
}

void cluster_audit_document(ClusterAudit *of, View *view, Arena *scratch, const Schema *schema, const Json *hit) {
  close_types_before(of, view, scratch, schema);
  const ClusterType *type = view_type(view, schema);
  const Json *stored = reply_member(hit, "_source");
  Hit found = hit_of(scratch, hit);
  const Entity *entity = record_decode(scratch, schema, found.pk, found.record, ALL_PARTS);
  audit_expect_entity(&of->audit, entity);
  if (found.pk == of->last_pk) audit_complain(&of->audit, schema, "the key %d has two documents", found.pk);
  if (found.pk > type->last_key) audit_complain(&of->audit, schema, "the key %d could be generated again", found.pk);
  if (entity->variants.count && !type->has_variants)
    audit_complain(&of->audit, schema, "%d has variants, and the head says that none has", found.pk);
  of->last_pk = found.pk;
  ClusterType needed = *type;
  Text expected = document_of(scratch, &of->collators, &needed, entity, found.record, member_integer(stored, "made"));
  if (needed.differences != type->differences || needed.irregular_lists != type->irregular_lists)
    audit_complain(&of->audit, schema, "the variants or prices of %d differ in more than the head says", found.pk);
  if (!documents_agree(scratch, type, json_parse(scratch, expected, STORAGE), stored))
    audit_complain(&of->audit, schema, "the terms of %d do not match its record", found.pk);
}

void cluster_audit_finish(ClusterAudit *of, View *view, Arena *scratch) {
  close_types_before(of, view, scratch, NULL);
}
