-- What the generated catalog and the generated queries have to agree on.
return {
  brands = 5,
  stores = 12,
  categories = 10,
  root_categories = 3,
  parameters = 200,
  parameter_groups = 20, -- parameter n is in group (n - 1) % parameter_groups + 1
  locales = { "en-US", "cs-CZ" },
  currencies = { "EUR", "USD", "CZK", "GBP" },
  base_list = "basic",
  special_lists = { "vip", "b2b", "sellout" },
  tags = { "new", "sale", "eco", "gift", "bulk", "rare" },
  words = {
    "acorn", "birch", "coral", "dune", "elm", "flint", "garnet", "heath", "indigo", "juniper", "kelp", "linen", "moss",
    "nutmeg", "opal", "pine", "quill", "rowan", "sage", "teak", "ultra", "violet", "walnut", "yew", "zephyr",
  },
  year_start = 1704067200, -- 2024-01-01T00:00:00Z; every moment falls in the year after it
  day = 86400,
}
