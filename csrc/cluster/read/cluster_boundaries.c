// When the next price or range begins or ends to be valid.
#include "cluster/read/cluster_reader.h"

int64_t cluster_next_boundary(Source *source, Clock clock, int64_t from) {
  ClusterReader *reader = (ClusterReader *)source;
  View *view = reader->translator.view;
  Buffer search = {.arena = source->arena};
  dsl(&search, "{'size':0,'track_total_hits':false,'query':{'bool':{'filter':[");
  view_write_visible(view, &search, view_type(view, clock.schema), view->commit);
  Plan plan = {.schema = clock.schema, .language = plan_language(source->plan, clock.schema)};
  if (clock.attribute) {
    Slot slot = attribute_slot(source->arena, clock.reference, clock.attribute, plan.language);
    dsl(&search, "{'prefix':{'a%d':%t}}", slot.field, slot.tag);
  } else {
    dsl(&search, "{'range':{'turns':{'gte':%d}}}", from);
  }
  dsl(&search, "]}},'aggs':{'turn':{'scripted_metric':{'params':{'from':%d", from);
  if (clock.attribute)
    write_attribute_terms(&(Translator){view, &plan, view_type(view, clock.schema)}, &search, clock.reference,
                          clock.attribute, false);
  dsl(&search, "}");
  const Json *boundary = ask_metric(view, &search, "turn");
  return boundary ? reply_integer(boundary) : INT64_MAX;
}
