-- Reads the terms of attributes (csrc/cluster/document/terms.h).
return [[
int byCodePoint(int unit) {
  return unit >= 0xE000 ? unit - 0x800 : unit >= 0xD800 ? unit + 0x2000 : unit;
}

// Java orders by UTF-16 units, and Lucene by code points.
int compare(String a, String b) {
  int shorter = a.length() < b.length() ? a.length() : b.length();
  for (int i = 0; i < shorter; i++) {
    if (a.charAt(i) != b.charAt(i)) return byCodePoint((int) a.charAt(i)) - byCodePoint((int) b.charAt(i));
  }
  return a.length() - b.length();
}

// The position of a key or a text in a sorted list, or -1.
int positionIn(List sorted, def wanted) {
  int low = 0, high = sorted.size() - 1;
  while (low <= high) {
    int middle = (low + high) >>> 1;
    def item = sorted.get(middle);
    int order = item instanceof String ? compare(item, wanted) : Long.compare((long) item, (long) wanted);
    if (order == 0) return middle;
    if (order < 0) low = middle + 1; else high = middle - 1;
  }
  return -1;
}

boolean among(List sorted, def wanted) {
  return positionIn(sorted, wanted) >= 0;
}

long numberOfTerm(String term) {
  return Long.parseUnsignedLong(term, 16) ^ Long.MIN_VALUE;
}

// In order, and without their tag.
List values(Map doc, String field, String tag) {
  List found = new ArrayList();
  List terms = doc[field];
  for (int i = 0; i < terms.size(); i++) {
    String term = terms.get(i);
    if (term.startsWith(tag)) found.add(term.substring(tag.length()));
  }
  return found;
}
]]
