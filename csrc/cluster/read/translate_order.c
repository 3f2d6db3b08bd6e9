#include "cluster/read/translate.h"

// A script sorts by doubles, so a wide price is sorted by its high bits, and then by these.
enum { LOW_BITS = 20 };

static Slot slot_to_sort(const Translator *translator, Arena *arena, const Ordering *ordering) {
  Text language = translator->plan->language;
  return field_is_collated(ordering->attribute)
             ? collation_slot(arena, ordering->attribute, language)
             : attribute_slot(arena, ordering->reference, ordering->attribute, language);
}

static void write_ordering(const Translator *translator, Buffer *out, const Ordering *ordering) {
  const Plan *plan = translator->plan;
  dsl(out, "'descending':%s", ordering->descending ? "true" : "false");
  switch (ordering->kind) {
    case ORDER_BY_KEY: dsl(out, "'by':'key'"); break;
    case ORDER_AT_RANDOM: dsl(out, "'by':'chance','seed':%d", (int64_t)ordering->seed); break;
    case ORDER_BY_DISCOUNT:
    case ORDER_BY_FILTER:
    case ORDER_BY_PLACE: refuse_on_cluster("this ordering");
    case ORDER_BY_PRICE:
      dsl(out, "'by':'price','low':%d,'high':%d", plan->amounts.low, plan->amounts.high);
      write_price_context(translator, out);
      break;
    case ORDER_BY_ATTRIBUTE: {
      Slot slot = slot_to_sort(translator, out->arena, ordering);
      dsl(out, "'by':'%s','field':'a%d','tag':%t", ordering->reference ? "reference" : "value", slot.field, slot.tag);
      if (ordering->targets) dsl(out, "'keys':%n", ordering->targets);
    }
  }
}

static void write_script_sort(const Translator *translator, Buffer *out, const Ordering *ordering, int64_t shift,
                              int64_t mask) {
  bool by_text = ordering->kind == ORDER_BY_ATTRIBUTE;
  dsl(out, "{'_script':{'type':'%s','order':'%s','script':", by_text ? "string" : "number",
      ordering->descending ? "desc" : "asc");
  view_open_script(translator->view, out, by_text ? "sort-text" : "sort-number");
  write_ordering(translator, out, ordering);
  if (!by_text) dsl(out, "'shift':%d,'mask':%d", shift, mask);
  dsl(out, "}}}}");
}

size_t position_of_key(const Translator *translator) {
  size_t values = 0;
  EACH(ordering, translator->plan->order)
    values += ordering->kind == ORDER_BY_PRICE && translator->type->wide_prices ? 2 : 1;
  return values - 1;
}

void translate_order(const Translator *translator, Buffer *out, const Orderings *order) {
  dsl(out, "'sort':[");
  EACH(ordering, *order) {
    if (ordering->kind == ORDER_BY_KEY) {
      dsl(out, "'pk'");
    } else if (ordering->attribute && !ordering->reference &&
               has_field_to_itself(translator->plan->schema, ordering->attribute)) {
      dsl(out, "{'a%d':{%s,'missing':'_last'}}", slot_to_sort(translator, out->arena, ordering).field,
          ordering->descending ? "\"order\":\"desc\",\"mode\":\"max\"" : "\"order\":\"asc\",\"mode\":\"min\"");
    } else if (ordering->kind == ORDER_BY_PRICE && translator->type->wide_prices) {
      write_script_sort(translator, out, ordering, LOW_BITS, -1);
      write_script_sort(translator, out, ordering, 0, (1 << LOW_BITS) - 1);
    } else {
      write_script_sort(translator, out, ordering, 0, -1);
    }
  }
  dsl(out, "]");
}

void write_distinct(const Translator *translator, Buffer *out, const Orderings *order) {
  const Plan *plan = translator->plan;
  dsl(out, "'order':[");
  EACH(ordering, *order) {
    dsl(out, "{");
    write_ordering(translator, out, ordering);
    dsl(out, "}");
  }
  dsl(out, "],'distinct':[");
  EACH(attribute, plan->distinct) {
    Slot slot = attribute_slot(out->arena, NULL, *attribute, plan->language);
    dsl(out, "{'field':'a%d','tag':%t}", slot.field, slot.tag);
  }
  dsl(out, "]");
}
