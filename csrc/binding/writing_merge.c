#include "binding/writing_merge.h"

#include "binding/bitmap.h"
#include "binding/from_lua.h"
#include "binding/number.h"
#include "binding/sheet_patch.h"
#include "binding/to_lua.h"
#include "binding/writing.h"
#include "change/merge.h"
#include "model/variants.h"

#define SCOPE_KIND "scope"

enum { PATCH = 2, SCOPE };

static int new_scope(Call *call) {
  Handle *handle = handle_new(call);
  Text encoded = json_encode(&handle->arena, json_from_lua(call, 1, INVALID_FILE));
  MergeScope scope = scope_read(json_parse(&handle->arena, encoded, INVALID_FILE));
  handle_push(call, handle, SCOPE_KIND, arena_copy(&handle->arena, &scope, sizeof scope));
  return 1;
}

void scope_register(lua_State *L) {
  static const Function functions[] = {{"scope", new_scope}, {0}};
  set_functions(L, functions);
  handle_define(L, SCOPE_KIND, &functions[1]);
}

typedef struct {
  Call *call;
  ChangeSet *set;
  const MergeScope *scope;
  Origin origin;
  Merged merged;
} Merging;

static void merge(void *context) {
  Merging *merging = context;
  Call *call = merging->call;
  Arena *arena = call->arena;
  if (!merging->scope->is_sheet) push_field(call->L, PATCH, "record");
  Patch patch = merging->scope->is_sheet ? sheet_patch_from_lua(call, PATCH, merging->scope)
                                         : patch_of_record(arena, json_from_lua(call, -1, INVALID_ENTITY));
  merging->merged =
      merge_patch(merging->set, arena, &patch, merging->scope, environment_of(call).now / 1000, &merging->origin);
}

static int push_remarks(Call *call, const Merged *merged) {
  if (!merged->missed.count && !merged->rounded && !merged->obstacle) return 0;
  Output *out = lua_output(call);
  open_object(out, NO_KEY);
  out->integer(out, TEXT("rounded"), merged->rounded);
  if (merged->obstacle) out->string(out, TEXT("obstacle"), text_of(merged->obstacle));
  open_array(out, TEXT("missed"), merged->missed.count);
  EACH(place, merged->missed) out->integer(out, NO_KEY, *place + 1);
  close_array(out);
  close_object(out);
  return 1;
}

int writing_merge(Call *call) {
  lua_State *L = call->L;
  Writing *writing = writing_use(call);
  Import *import = writing_source(call, writing);
  luaL_checktype(L, PATCH, LUA_TTABLE);
  lua_pushvalue(L, SCOPE);
  lua_replace(L, 1); // where a handle is looked for; the call holds on to the transaction
  Merging merging = {call, writing->changes, handle_use(call, SCOPE_KIND), .origin = import->origin};
  push_field(L, PATCH, "line");
  merging.origin.line = (size_t)lua_tointeger(L, -1);
  Error error;
  if (!attempt(&error, merge, &merging)) {
    Text place = writing->changes->sources.items[merging.origin.source - 1];
    fail(error.code, "%.*s%zu: %s", (int)place.size, place.data, merging.origin.line, error.message);
  }
  int results = writing_finish_call(call, writing, merging.merged.pk);
  return results + push_remarks(call, &merging.merged);
}

static void write_identifiers(Output *out, const Data *attributes) {
  static const Text NAMES[] = {{"code", 4}, {"sku", 3}, {"barcode", 7}, {"other_barcodes", 14}};
  EACH(datum, *attributes) {
    const Field *field = datum->field;
    bool is_list = text_equal(field->name, NAMES[3]);
    if (!texts_have(&(Texts){(Text *)NAMES, COUNT_OF(NAMES), 0}, field->name) || field->type.kind != TYPE_STRING ||
        field->array != is_list)
      continue;
    if (is_list) open_array(out, field->name, datum->count);
    EACH(value, *datum) out->string(out, is_list ? NO_KEY : field->name, value->text);
    if (is_list) close_array(out);
  }
}

static bool has_datum(const Data *data, Text name) {
  EACH(datum, *data)
    if (text_equal(datum->field->name, name)) return true;
  return false;
}

static bool has_reference(const EntityReferences *references, Text name) {
  EACH(reference, *references)
    if (text_equal(reference->field->name, name)) return true;
  return false;
}

static void write_variants(Output *out, const Entity *product) {
  const Variant *first = product->variants.items;
  out->boolean(out, TEXT("is_one_item"),
               product->variants.count == 1 && !has_reference(&first->references, TEXT("parameter")) &&
                   !has_datum(&first->data[ASSOCIATED], TEXT("title")));
  open_array(out, TEXT("variants"), product->variants.count);
  EACH(variant, product->variants) {
    open_object(out, NO_KEY);
    write_identifiers(out, &variant->data[ATTRIBUTE]);
    close_object(out);
  }
  close_array(out);
}

int writing_identifiers(Call *call) {
  Writing *writing = writing_use(call);
  TypeChanges *type = changes_of_type(writing->changes, call->arena, TEXT("product"));
  EntityParts parts = PART_SECTIONS | PART_REFERENCES | (lua_toboolean(call->L, 3) ? PART_VARIANTS : 0);
  const Entity *product = changes_get(writing->changes, call->arena, type, check_key(call->L, 2), parts);
  if (!product) {
    lua_pushnil(call->L);
    return 1;
  }
  Output *out = lua_output(call);
  open_object(out, NO_KEY);
  out->integer(out, TEXT("pk"), product->pk);
  write_identifiers(out, &product->sections.items->data[ATTRIBUTE]);
  if (has_datum(&product->sections.items->data[ASSOCIATED], TEXT("bundle_recipe")))
    out->boolean(out, TEXT("is_bundle"), true);
  if (has_reference(&product->references, TEXT("part"))) out->boolean(out, TEXT("has_parts"), true);
  if (product->variants.count) write_variants(out, product);
  close_object(out);
  return 1;
}
