// The requirements about hierarchies: hierarchyStatistics, parents, parentsOfType and currentNode.
#include "query/bind/binder.h"

// The arguments, which come in any order.
typedef struct {
  Requirements names, content;
  TreeRequest each;
} TreeArguments;

static void bind_depth(Binder *binder, const Node *constraint, TreeRequest *request) {
  if (request->depth) reject_repeated(binder, constraint);
  Arguments arguments = arguments_of(binder, constraint);
  request->depth = next_integer(&arguments, "a number of levels", 1, MAX_SAFE_INTEGER);
  arguments_end(&arguments);
}

static TreeArguments next_tree_arguments(Arguments *arguments) {
  Binder *binder = arguments->binder;
  bool of_statistics = arguments->constraint->keyword == KW_HIERARCHY_STATISTICS;
  TreeArguments given = {0};
  while (arguments_left(arguments)) {
    if (of_statistics && next_if_word(arguments, "WHOLE_TREE", &binder->plan->schema->fields[REFERENCE])) {
      given.each.whole_tree = true;
    } else if (of_statistics && next_is_constraint(arguments, KW_DEPTH)) {
      bind_depth(binder, arguments->next++, &given.each);
    } else if (next_is_value(arguments)) {
      const Node *name = next_name(arguments, "a reference's name");
      *PUSH(binder->arena, given.names) = name;
    } else if (is_content_requirement(arguments->next)) {
      *PUSH(binder->arena, given.content) = arguments->next++;
    } else {
      reject_argument(arguments, arguments->next,
                      of_statistics ? "a content requirement or depth()" : "a content requirement");
    }
  }
  if (!given.names.count) next_name(arguments, "a reference's name");
  return given;
}

// `name` is that of a reference or of the queried type, or NULL for the latter.
static void add_tree_request(const Arguments *arguments, TreeRequests *requests, const Node *name,
                             const TreeArguments *given) {
  Binder *binder = arguments->binder;
  const Schema *schema = binder->plan->schema;
  const Node *at = name ? name : arguments->constraint;
  bool own = !name || (text_equal(name->text, schema->name) && !fields_find(&schema->fields[REFERENCE], name->text));
  TreeRequest request = given->each;
  request.reference = own ? NULL : bind_field(binder, schema, REFERENCE, name);
  request.tree = bind_tree(binder, at, request.reference);
  if (!request.depth) request.depth = MAX_SAFE_INTEGER;

  Text key = tree_request_name(&request);
  EACH(earlier, *requests)
    if (text_equal(tree_request_name(earlier), key))
      query_reject(binder->query, at, "this is already required for " QUOTED, SHOW(key));
  request.content = bind_content(binder, request.tree, &given->content);
  *PUSH(binder->arena, *requests) = request;
}

static void bind_current_node(Arguments *arguments) {
  Binder *binder = arguments->binder;
  const Within *within = &binder->plan->within;
  bind_once(binder, arguments->constraint);
  if (!within->tree)
    query_reject(binder->query, arguments->constraint, "currentNode needs a withinHierarchy() in filterBy");
  Requirements content = next_content_requirements(arguments);
  TreeRequest request = {within->tree, within->reference, .content = bind_content(binder, within->tree, &content)};
  binder->plan->current_node = arena_copy(binder->arena, &request, sizeof request);
}

void bind_tree_requirement(Arguments *arguments) {
  Plan *plan = arguments->binder->plan;
  Keyword keyword = arguments->constraint->keyword;
  if (keyword == KW_CURRENT_NODE) {
    bind_current_node(arguments);
  } else if (keyword == KW_PARENTS) {
    add_tree_request(arguments, &plan->parents, NULL,
                     &(TreeArguments){.content = next_content_requirements(arguments)});
  } else {
    TreeArguments given = next_tree_arguments(arguments);
    EACH(name, given.names)
      add_tree_request(arguments, keyword == KW_PARENTS_OF_TYPE ? &plan->parents : &plan->statistics, *name, &given);
  }
}
