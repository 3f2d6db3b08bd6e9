-- Deletes what the sources of an import lack, when they are the whole range.
local core = require "vitrine.core"
local failure = require "vitrine.failure"
local labels = require "vitrine.import.labels"

local check = failure.check

local sync = {}

local USUAL_LIMIT = 20

---@alias vitrine.import.Uses table<string, table<integer, boolean>> the keys that are referred to, by their type

--- The transaction may have deleted some before.
local function delete(importing, entity_type, keys)
  local deleted = core.bitmap {}
  for entity in importing.store:each(entity_type, keys) do
    check(importing.writer:delete(entity_type, entity.pk))
    deleted:add(entity.pk)
  end
  importing.report:add(entity_type, { deleted = deleted })
end

--- The prices that stay with a product which the exports lack. Nil if no other market has it, and so it goes.
local function prices_elsewhere(product, exports)
  local kept, stays = {}, false
  for _, price in ipairs(product.prices) do
    local is_spoken_for, is_elsewhere = false, false
    for _, export in ipairs(exports) do
      is_spoken_for = is_spoken_for or export.currencies[price.currency]
      is_elsewhere = is_elsewhere or export.other_currencies[price.currency]
    end
    kept[#kept + 1], stays = not is_spoken_for and price or nil, stays or is_elsewhere and not is_spoken_for
  end
  return stays and kept or nil
end

--- An export that was cut short, or made with a filter on, looks like a shop that has given up most of its range.
local function check_limit(importing, entity_type, lost, kept)
  local share, limit = 100 * lost / math.max(lost + kept, 1), importing.options.delete_limit or USUAL_LIMIT
  if share > limit then
    local cause = "the source lacks %d of the %d entities of '%s', and a sync deletes %g%% at most; "
      .. "if it is whole, allow that with --delete-limit %d"
    failure.raise(cause:format(lost, lost + kept, entity_type, limit, math.ceil(share)), "limit")
  end
end

local function delete_absent(importing, entity_type, exports)
  local report, store = importing.report, importing.store
  local kept = (importing.named[entity_type] or core.bitmap {}) - report:keys_of(entity_type, "added")
  local gone, lost = core.bitmap {}, core.bitmap {}
  check(importing.writer:begin_source("--sync:"))
  for entity in store:each(entity_type, store:all_keys(entity_type) - kept - report:keys_of(entity_type, "added")) do
    local prices = prices_elsewhere(entity, exports)
    if not prices then
      gone:add(entity.pk)
    elseif #prices < #entity.prices then
      entity.prices, lost = prices, lost:add(entity.pk)
      store:write(entity, 1)
    end
  end
  local off_sale = gone + lost
  check_limit(importing, entity_type, #off_sale, #kept)
  delete(importing, entity_type, gone)
  for _, export in ipairs(#off_sale > 0 and exports or {}) do
    export.composites:follow(off_sale)
  end
  check(importing.writer:end_source())
  report:add(entity_type, check(importing.writer:take_outcomes())[entity_type] or {})
end

local function strike_used(unused, target, schema, references)
  for _, reference in ipairs(references or {}) do
    local field = schema.references[reference.name]
    if field.target == target then
      unused:remove(reference.pk)
    end
    if field.group == target and reference.group then
      unused:remove(reference.group)
    end
  end
end

--- Those that referred to one of the keys, or that may do so now.
local function possible_users(importing, schema, target, keys)
  local store, entity_type, users = importing.store, schema.schema, core.bitmap {}
  for name, field in pairs(#keys > 0 and schema.references or {}) do
    if field.group == target then
      return store:all_keys(entity_type)
    elseif field.target == target then
      users = users + store:keys_referring(entity_type, name, keys)
        + (store:written_keys(entity_type) - importing.report:keys_of(entity_type, "unchanged"))
    end
  end
  return users
end

--- Deletes the labels of a type that no file has named and nothing refers to.
local function delete_unused(importing, target)
  local unused = importing.store:all_keys(target)
  for pk in pairs(importing.used_labels[target] or {}) do
    unused:remove(pk)
  end
  for _, entity_type in ipairs((check(importing.writer:types()))) do
    local schema = check(importing.writer:schema(entity_type))
    for entity in importing.store:each(entity_type, possible_users(importing, schema, target, unused)) do
      strike_used(unused, target, schema, entity.references)
      for _, variant in ipairs(entity.variants or {}) do
        strike_used(unused, target, schema, variant.references)
      end
    end
  end
  delete(importing, target, unused)
end

--- An empty category stays: it is a page of the shop, and may soon be filled again.
---@param importing vitrine.Importing
function sync.delete_the_rest(importing)
  local listed, exports, is_named = importing.listed_types, importing.exports, {}
  for _, entity_type in ipairs((check(importing.writer:types()))) do
    if listed[entity_type] or entity_type == "product" and exports[1] then
      delete_absent(importing, entity_type, listed[entity_type] and {} or exports)
    end
  end
  for _, export in ipairs(exports) do
    for _, entity_type in ipairs(export.labels) do
      is_named[entity_type] = entity_type ~= "category"
    end
  end
  for i = #labels.TYPES, 1, -1 do
    if is_named[labels.TYPES[i]] then
      delete_unused(importing, labels.TYPES[i])
    end
  end
  if not exports[1] and not next(listed) then
    importing.report:note("--sync has deleted nothing, as only an export in the first language is the whole range.")
  end
end

return sync
