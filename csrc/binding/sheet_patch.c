#include "binding/sheet_patch.h"

#include "binding/from_lua.h"

// The functions below read the fields of the table on top of the stack, which is the library's own.
typedef struct {
  Call *call;
  lua_State *L;
  const MergeScope *scope;
  Map *prices; // those that have been read, by their tables, which variants share
} PatchReader;

// Pushes the field, unless it is nil.
static bool enter(const PatchReader *reader, const char *name) {
  lua_getfield(reader->L, -1, name);
  if (!lua_isnil(reader->L, -1)) return true;
  lua_pop(reader->L, 1);
  return false;
}

static bool flag_at(const PatchReader *reader, const char *name) {
  lua_getfield(reader->L, -1, name);
  bool flag = lua_toboolean(reader->L, -1);
  lua_pop(reader->L, 1);
  return flag;
}

static Text text_at(const PatchReader *reader, const char *name) {
  lua_getfield(reader->L, -1, name);
  Text text = check_text(reader->L, -1);
  lua_pop(reader->L, 1);
  return text;
}

// NULL if the value is a blank that says nothing. Blanks are looked for so many levels of objects down.
static Json *without_blanks(const PatchReader *reader, Json *value, int levels) {
  if (value->kind == JSON_STRING && !value->text.size) {
    value->kind = JSON_NULL;
    return reader->scope->clears ? value : NULL;
  }
  if (!levels || value->kind != JSON_OBJECT) return value;
  Json *member = value->first;
  json_clear(value);
  while (member) {
    Json *next = member->next;
    if (without_blanks(reader, member, levels - 1)) json_append(value, member);
    member = next;
  }
  return value;
}

static Json *value_at(const PatchReader *reader, const char *name, int levels) {
  if (!enter(reader, name)) return NULL;
  Json *value = json_from_lua(reader->call, -1, INVALID_ENTITY);
  lua_pop(reader->L, 1);
  value->key = text_of(name);
  return without_blanks(reader, value, levels);
}

static Json *new_object(const PatchReader *reader, Json *parent, Text key) {
  return json_add(reader->call->arena, parent, key, JSON_OBJECT, TEXT(""));
}

static void append_given(Json *object, Json *value) {
  if (value) json_append(object, value);
}

// Reads each item of a list into a vector. `read` may leave one out.
#define READ_LIST(reader, name, vector, read)                                                                          \
  if (enter(reader, name)) {                                                                                           \
    (vector).capacity = lua_rawlen((reader)->L, -1);                                                                   \
    (vector).items = arena_alloc((reader)->call->arena, (vector).capacity * sizeof *(vector).items);                   \
    for (size_t i = 0; i < (vector).capacity; i++, lua_pop((reader)->L, 1)) {                                          \
      lua_rawgeti((reader)->L, -1, (int)i + 1);                                                                        \
      (vector).count += read(reader, &(vector).items[(vector).count]);                                                 \
    }                                                                                                                  \
    lua_pop((reader)->L, 1);                                                                                           \
  }

static bool read_link(const PatchReader *reader, Link *link) {
  lua_State *L = reader->L;
  for (int i = 1; i <= 3; i++) lua_rawgeti(L, -i, i);
  *link = (Link){check_text(L, -3), (int32_t)lua_tointeger(L, -2), (int32_t)lua_tointeger(L, -1), NULL};
  lua_pop(L, 3);
  return link->pk != TAKES_AWAY || reader->scope->clears;
}

static PricePatch price_here(const PatchReader *reader) {
  return (PricePatch){
      .list = text_at(reader, "list"),
      .currency = text_at(reader, "currency"),
      .amount = value_at(reader, "amount", 0),
      .tax_rate = value_at(reader, "tax_rate", 0),
      .validity = value_at(reader, "validity", 0),
      .is_gross = flag_at(reader, "is_gross"),
      .is_dated = flag_at(reader, "is_dated"),
      .sellable = flag_at(reader, "sellable"),
  };
}

static bool read_price(const PatchReader *reader, PricePatch *price) {
  Arena *arena = reader->call->arena;
  MapEntry *known = map_number_entry(arena, reader->prices, (uintptr_t)lua_topointer(reader->L, -1));
  if (!known->pointer) {
    *price = price_here(reader);
    known->pointer = arena_copy(arena, price, sizeof *price);
  }
  *price = *(const PricePatch *)known->pointer;
  return price->amount;
}

static bool read_variant(const PatchReader *reader, VariantPatch *variant) {
  *variant = (VariantPatch){
      NO_ID,
      new_object(reader, NULL, NO_KEY),
      .quantity = value_at(reader, "quantity", 0),
      .backorder = value_at(reader, "backorder", 0),
      .in_stock = value_at(reader, "in_stock", 0),
      .is_enabled = value_at(reader, "is_enabled", 0),
      .is_blank = flag_at(reader, "is_blank"),
      .overrules = flag_at(reader, "overrules"),
  };
  append_given(variant->members, value_at(reader, "attributes", 1));
  append_given(variant->members, value_at(reader, "associated_data", 1));
  Json *attributes = json_container(reader->call->arena, variant->members, TEXT("attributes"), JSON_OBJECT);
  append_given(attributes, value_at(reader, "sku", 0));
  append_given(attributes, value_at(reader, "barcode", 0));
  append_given(attributes, value_at(reader, "other_barcodes", 0));
  READ_LIST(reader, "references", variant->references, read_link)
  READ_LIST(reader, "prices", variant->prices, read_price)
  variant->has_options = variant->references.items;
  return true;
}

Patch sheet_patch_from_lua(Call *call, int index, const MergeScope *scope) {
  const PatchReader *reader = &(PatchReader){call, call->L, scope, &(Map){0}};
  luaL_checkstack(call->L, LUA_MINSTACK, NULL);
  lua_pushvalue(call->L, index);
  Patch patch = {new_object(reader, NULL, NO_KEY), value_at(reader, "localized", 3),
                 .is_numbered = flag_at(reader, "is_numbered"), .lacks_variants = flag_at(reader, "lacks_variants")};
  json_add(call->arena, patch.members, TEXT("type"), JSON_STRING, TEXT("product"));
  append_given(patch.members, value_at(reader, "pk", 0));
  append_given(patch.members, value_at(reader, "attributes", 1));
  append_given(patch.members, value_at(reader, "associated_data", 1));
  READ_LIST(reader, "references", patch.references, read_link)
  READ_LIST(reader, "variants", patch.variants, read_variant)
  lua_pop(call->L, 1);
  return patch;
}
