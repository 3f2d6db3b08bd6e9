#include "base/buffer.h"
#include "base/spelling.h"
#include "query/bind/binder.h"

const Schema *bind_type(Binder *binder, const Node *name) {
  const Schema *schema = schemas_find(binder->schemas, name->text);
  if (!schema)
    query_reject(binder->query, name, "unknown entity type " QUOTED "%s", SHOW(name->text),
                 schemas_hint(binder->arena, binder->schemas, name->text));
  return schema;
}

static const Field *find_field(Binder *binder, Text owner, const Fields *fields, FieldKind kind, const Node *name) {
  const Field *field = fields_find(fields, name->text);
  if (!field)
    query_reject(binder->query, name, "unknown %s " QUOTED " of " QUOTED "%s", FIELD_KIND_NAMES[kind], SHOW(name->text),
                 SHOW(owner), fields_hint(binder->arena, fields, name->text));
  return field;
}

const Field *bind_field(Binder *binder, const Schema *schema, FieldKind kind, const Node *name) {
  return find_field(binder, schema->name, &schema->fields[kind], kind, name);
}

void check_attribute_use(const Arguments *arguments, const Node *name, const Schema *owner, const Field *attribute,
                         AttributeUse use) {
  static const char *const flags[] = {"filterable", "sortable", "filterable or sortable"};
  Binder *binder = arguments->binder;
  if (!(use == TO_FILTER ? field_is_filterable(attribute)
        : use == TO_SORT ? attribute->sortable
                         : field_is_indexed(attribute)))
    query_reject(binder->query, name, "the attribute " QUOTED " is not %s", SHOW(attribute->name), flags[use]);
  if (use == TO_GROUP && attribute->array)
    query_reject(binder->query, name, "%s takes single values, and the attribute " QUOTED " is an array",
                 keyword_name(arguments->constraint->keyword), SHOW(attribute->name));
  if (attribute->localized && !owner->default_locale.size && !binder->needs_language) binder->needs_language = name;
}

const Field *next_attribute(Arguments *arguments, const Field *reference, AttributeUse use) {
  Binder *binder = arguments->binder;
  const Node *name = next_name(arguments, "an attribute's name");
  if (binder->foreign) return foreign_field(arguments, name);
  const Field *field = reference ? find_field(binder, reference->name, &reference->attributes, ATTRIBUTE, name)
                                 : bind_field(binder, binder->plan->schema, ATTRIBUTE, name);
  check_attribute_use(arguments, name, binder->plan->schema, field, use);
  return field;
}

void check_field_of_any(Binder *binder, const Schemas *types, FieldKind kind, const Node *name) {
  if (!types->count) return;
  EACH(type, *types)
    if (fields_find(&(*type)->fields[kind], name->text)) return;
  Buffer owners = {.arena = binder->arena};
  Spelling spelling = {.wrong = name->text};
  EACH(type, *types) {
    buffer_format(&owners, "%s" QUOTED, owners.size ? " or " : "", SHOW((*type)->name));
    EACH(field, (*type)->fields[kind]) spelling_consider(&spelling, (*field)->name);
  }
  Text listed = buffer_view(&owners);
  query_reject(binder->query, name, "unknown %s " QUOTED " of %.*s%s", FIELD_KIND_NAMES[kind], SHOW(name->text),
               SHOW(listed), spelling_hint(binder->arena, &spelling));
}

void add_type_named(Binder *binder, Schemas *types, Text name) {
  const Schema *schema = schemas_find(binder->schemas, name);
  if (!schema) return;
  EACH(type, *types)
    if (*type == schema) return;
  *PUSH(binder->arena, *types) = schema;
}

const Field *next_reference(Arguments *arguments) {
  Binder *binder = arguments->binder;
  return bind_field(binder, binder->plan->schema, REFERENCE, next_name(arguments, "a reference's name"));
}

const Field *next_faceted_reference(Arguments *arguments) {
  const Node *name = arguments->next;
  const Field *reference = next_reference(arguments);
  if (!reference->faceted)
    query_reject(arguments->binder->query, name, "the reference " QUOTED " is not faceted", SHOW(reference->name));
  return reference;
}

const Schema *bind_tree(Binder *binder, const Node *at, const Field *reference) {
  const Schema *queried = binder->plan->schema;
  if (!reference && !queried->hierarchy)
    query_reject(binder->query, at, "the type " QUOTED " is not a hierarchy", SHOW(queried->name));
  if (!reference) return queried;
  const Schema *tree = schemas_find(binder->schemas, reference->target);
  if (tree && tree->hierarchy) return tree;
  query_reject(binder->query, at, "the reference " QUOTED " points to " QUOTED ", which is not a hierarchy here",
               SHOW(reference->name), SHOW(reference->target));
}
