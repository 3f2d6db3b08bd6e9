-- Finds the variants that pass the steps of a filter (csrc/cluster/read/translate_script.c).
-- spec/catalog/rules/filters_spec.lua holds this and the rule's other forms to one table of cases.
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

String folded(String text, Map foldings) {
  StringBuilder result = new StringBuilder();
  for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
    int character = text.codePointAt(at);
    result.appendCodePoint((int) foldings.getOrDefault(Integer.toString(character), character));
  }
  return result.toString();
}

boolean passes(String value, Map step) {
  String test = step['test'];
  if (step['foldings'] != null) value = folded(value, step['foldings']);
  if (test == 'interval') return within(value, step);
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

boolean isWantedTarget(Map doc, Map step, long target) {
  List keys = step['numbers'];
  return keys != null ? among(keys, target) : hasAny(run(doc, null, null, step['steps'], target));
}

// The variants that have a value which a step wants, from the section of the table that begins at `first`.
long[] holdersOf(Map doc, BytesRef table, int first, Map step) {
  byte[] b = table.bytes;
  def lowest = step['least'];
  boolean isInterval = lowest != null;
  List numbers = isInterval ? null : step['numbers'];
  long least = isInterval ? (long) lowest : 0, most = isInterval ? (long) step['most'] : 0;
  List terms = isInterval || numbers != null || step['tag'] == null ? null : values(doc, step['field'], step['tag']);
  long[] set = noVariants(table);
  int size = entrySize(table), end = sectionEnd(table, first);
  for (int at = first; at < end; at += size) {
    long value = number(b, at);
    boolean isWanted = isInterval ? value >= least && value <= most
      : numbers != null ? among(numbers, value)
      : terms != null ? passes(terms.get((int) value), step) : isWantedTarget(doc, step, value);
    if (!isWanted) continue;
    if (isOfAll(b, at)) return allOrNone(table, true);
    set[b[at + 8] & 255] |= bitsOf(b, at, size);
  }
  return set;
}

// For what all variants agree on. `target` is the key that the reference at hand points to, or 0.
boolean meets(Map doc, String op, Map step, long target) {
  if (op == 'value') {
    for (String value : values(doc, step['field'], target == 0 ? step['tag'] : step['tag'] + target + ':')) {
      if (passes(value, step)) return true;
    }
    return false;
  }
  if (op == 'targets') {
    long id = step['id'];
    for (long other : doc['targets']) {
      if (other >> 32 == id && isWantedTarget(doc, step, other & 0xFFFFFFFFL)) return true;
    }
    return false;
  }
  if (op == 'keys') return among(step['keys'], target == 0 ? doc['pk'].value : target);
  return op == 'locale' ? doc['locales'].contains(step['text']) : op == 'all';
}

long[] passing(Map doc, BytesRef table, Map prices, String op, Map step, long target) {
  int section = table == null ? 0 : sectionOf(table, step['section']);
  if (section != 0) return holdersOf(doc, table, section, step);
  if (op == 'search') return withMostWords(doc, table, step);
  if (op == 'offer' || op == 'discount') return offered(doc, table, prices, step, op == 'discount');
  if (op != 'priced') return allOrNone(table, meets(doc, op, step, target));
  boolean areEven = table == null || table.bytes[table.offset + 2] == 1;
  return areEven && step.containsKey('some') ? allOrNone(table, true) : priced(doc, table, prices);
}

// The variants that pass. Few filters need more of the stack than its `top` and `second`.
long[] run(Map doc, BytesRef table, Map prices, List steps, long target) {
  List below = null;
  long[] top = null, second = null;
  for (int i = 0; i < steps.size(); i++) {
    Map step = steps.get(i);
    String op = step['op'];
    if (op == 'and' || op == 'or') {
      top = join(top, second, op == 'and');
      second = below == null || below.isEmpty() ? null : (long[]) below.remove(below.size() - 1);
    } else if (op == 'not') {
      top = invert(table, top);
    } else if (op == 'any') {
      top = allOrNone(table, hasAny(top));
    } else {
      if (second != null) {
        if (below == null) below = new ArrayList();
        below.add(second);
      }
      second = top;
      top = passing(doc, table, prices, op, step, target);
    }
  }
  return top;
}

// The variants that are in the scope of a search which has found the document. Null stands for all.
long[] matching(Map doc, BytesRef table, Map needs) {
  List steps = table == null ? null : needs['matching'];
  return steps == null ? null : run(doc, table, needs['prices'], steps, 0L);
}
]]
