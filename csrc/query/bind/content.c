// The requirements that say what to return of an entity. They add up.
#include "query/bind/binder.h"

static void bind_fields(Arguments *arguments, const Schema *schema, FieldKind kind, FieldChoice *choice) {
  Binder *binder = arguments->binder;
  bool all = !arguments_left(arguments) || (choice->wanted && !choice->only);
  size_t count = schema->fields[kind].count;
  bool *only = choice->only ? arena_copy(binder->arena, choice->only, count) : NEW_ARRAY(binder->arena, bool, count);
  while (arguments_left(arguments)) only[bind_field(binder, schema, kind, next_name(arguments, "a name"))->id] = true;
  *choice = (FieldChoice){true, all ? NULL : only};
}

static PriceChoice next_price_choice(Arguments *arguments) {
  static const char *const words[] = {"NONE", "RESPECTING_FILTER", "ALL", NULL};
  return arguments_left(arguments) ? (PriceChoice)(PRICES_NONE + next_word(arguments, words)) : PRICES_FITTING;
}

static void bind_locales(Arguments *arguments, Content *content) {
  content->all_locales |= !arguments_left(arguments);
  while (arguments_left(arguments)) {
    Text locale = next_text(arguments, (Type){TYPE_LOCALE, 0}, TEXT(""));
    *PUSH(arguments->binder->arena, content->locales) = locale;
  }
}

bool bind_content(Binder *binder, const Schema *schema, const Node *constraint, Content *content) {
  Arguments arguments = arguments_of(binder, constraint);
  switch (constraint->keyword) {
    case KW_ENTITY_BODY: break;
    case KW_ATTRIBUTES: bind_fields(&arguments, schema, ATTRIBUTE, &content->fields[ATTRIBUTE]); break;
    case KW_ASSOCIATED_DATA: bind_fields(&arguments, schema, ASSOCIATED, &content->fields[ASSOCIATED]); break;
    case KW_REFERENCES: bind_fields(&arguments, schema, REFERENCE, &content->fields[REFERENCE]); break;
    case KW_DATA_IN_LANGUAGE: bind_locales(&arguments, content); break;
    case KW_PRICES: {
      PriceChoice choice = next_price_choice(&arguments);
      content->prices = MAX(content->prices, choice);
      break;
    }
    default: return false;
  }
  arguments_end(&arguments);
  content->body = true;
  return true;
}

void finish_content(Binder *binder, Content *content) {
  const Plan *plan = binder->plan;
  bool names_locales = content->all_locales || content->locales.count;
  if (!names_locales && plan->language.size) *PUSH(binder->arena, content->locales) = plan->language;
  if (names_locales && !content->fields[ATTRIBUTE].wanted && !content->fields[ASSOCIATED].wanted)
    content->only_localized = content->fields[ATTRIBUTE].wanted = content->fields[ASSOCIATED].wanted = true;
  content->price_context = &plan->prices;
  content->selling_range = content == &plan->content ? plan->amounts : ALL_NUMBERS;
}
