-- Runs the steps of a filter (csrc/cluster/read/translate_script.c).
return [[
boolean within(String value, Map step) {
  if (step['low'] != null && compare(value, step['low']) < ((boolean) step['low_excluded'] ? 1 : 0)) return false;
  return step['high'] == null || compare(value, step['high']) < ((boolean) step['high_excluded'] ? 0 : 1);
}

// As text_is_like in csrc/base/text.c. The units are those of % (37), \ (92) and _ (95).
boolean isLike(String text, String pattern) {
  int at = 0, next = 0, afterRun = 0, runEnd = 0;
  while (at < text.length()) {
    int wanted = next < pattern.length() ? (int) pattern.charAt(next) : 0;
    int plain = wanted == 92 && next + 1 < pattern.length() ? next + 1 : next;
    if (wanted == 37) {
      afterRun = ++next;
      runEnd = at;
    } else if (wanted == 95) {
      at = text.offsetByCodePoints(at, 1);
      next++;
    } else if (next < pattern.length() && pattern.charAt(plain) == text.charAt(at)) {
      at++;
      next = plain + 1;
    } else if (afterRun > 0) {
      runEnd = text.offsetByCodePoints(runEnd, 1);
      at = runEnd;
      next = afterRun;
    } else {
      return false;
    }
  }
  while (next < pattern.length() && (int) pattern.charAt(next) == 37) next++;
  return next == pattern.length();
}

boolean passes(String value, Map step) {
  String test = step['test'];
  if (test == 'span') return within(value, step);
  if (test == 'set') return among(step['texts'], value);
  if (test == 'starts') return value.startsWith(step['text']);
  if (test == 'ends') return value.endsWith(step['text']);
  if (test == 'contains') return value.contains(step['text']);
  if (test == 'like') return isLike(value, step['text']);
  if (test == 'present') return true;
  String end = value.substring(16);
  return within(value.substring(0, 16), step)
    && compare(end, step['end_low']) >= 0 && compare(end, step['end_high']) <= 0;
}

// `target` is the key that the reference at hand points to, or 0.
boolean meets(Map doc, Map prices, Map step, long target) {
  String op = step['op'];
  if (op == 'offer') return offer(doc, prices, step, null) != Long.MAX_VALUE;
  if (op == 'priced') return priced(doc, prices);
  if (op == 'keys') return among(step['keys'], target == 0 ? doc['pk'].value : target);
  if (op == 'locale') return doc['locales'].contains(step['text']);
  if (op == 'value') {
    for (String value : values(doc, step['field'], target == 0 ? step['tag'] : step['tag'] + target + ':')) {
      if (passes(value, step)) return true;
    }
    return false;
  }
  for (long other : doc['targets']) {
    if (op == 'targets') {
      if (among(step['keys'], other)) return true;
    } else if (other >> 32 == step['id'] && run(doc, prices, step['steps'], other & 0xFFFFFFFFL)) {
      return true;
    }
  }
  return false;
}

boolean run(Map doc, Map prices, List steps, long target) {
  boolean[] stack = new boolean[steps.size()];
  int top = 0;
  for (int i = 0; i < steps.size(); i++) {
    Map step = steps.get(i);
    def children = step['count'];
    if (children == null) {
      stack[top++] = meets(doc, prices, step, target);
      continue;
    }
    int met = 0;
    for (int left = children; left > 0; left--) {
      if (stack[--top]) met++;
    }
    stack[top++] = step['op'] == 'and' ? met == children : step['op'] == 'or' ? met > 0 : met == 0;
  }
  return stack[0];
}
]]
