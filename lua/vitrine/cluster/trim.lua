-- Deletes what no reader needs any more. A commit first publishes a horizon; a query that then finds its own commit
-- behind it starts again, so none ever answers from what was being deleted.
-- The *horizon* is the oldest commit that can still be read, and the *mark* is the commit that will be the next one.
local indexes = require "vitrine.cluster.indexes"
local notice = require "vitrine.cluster.notice"

local trim = {}

local MOST_GARBAGE = 20000 -- documents
local BYTES_FOR_A_DOCUMENT = 2000

--- How much a batch leaves to be trimmed one day.
---@param batch vitrine.core.Batch
---@return integer
function trim.garbage_of(batch)
  local garbage = #batch.ended
  for _, text in pairs(batch.blobs or {}) do
    garbage = garbage + math.floor(#text / BYTES_FOR_A_DOCUMENT)
  end
  return garbage
end

--- The horizon moves to where the head was the last time that it moved, which leaves running readers their commit.
--- A type that was dropped or stored anew can be large, and goes at once.
---@param known vitrine.cluster.Head
---@param number integer of the new commit
---@param garbage integer that it adds
---@param has_dropped boolean
---@param history integer
---@return integer horizon, integer mark, integer garbage
function trim.plan(known, number, garbage, has_dropped, history)
  garbage = known.garbage + garbage
  if has_dropped then
    return number, number, 0
  elseif number - known.mark >= history or garbage >= MOST_GARBAGE then
    return known.mark, number, 0
  end
  return known.horizon, known.mark, garbage
end

local function one_of(field, values)
  return #values > 0 and { terms = { [field] = values } } or { match_none = {} }
end

local function up_to(field, number)
  return { range = { [field] = { lte = number } } }
end

local function delete(cluster, path, alternatives)
  cluster.client:call("POST", path .. "/_delete_by_query?conflicts=proceed&refresh=true&scroll_size=5000",
    { query = { bool = { should = alternatives } } })
end

---@param cluster vitrine.Cluster
---@param known vitrine.cluster.Head as the commit left it
---@param batch vitrine.core.Batch the commit's last
---@param noticed_at number when its notice was given
function trim.run(cluster, known, batch, noticed_at)
  delete(cluster, indexes.side_alias(cluster, known.uuid), {
    { bool = { filter = { { term = { kind = "recipe" } }, up_to("number", known.horizon - 1) } } },
    { bool = { filter = { { term = { kind = "blob" } }, up_to("number", known.horizon) },
      must_not = { ids = { values = batch.kept_blobs } } } },
  })
  if notice.await_readers(noticed_at) then
    delete(cluster, indexes.entities(cluster, known.uuid), {
      { bool = { filter = up_to("ended", known.horizon), must_not = one_of("ended", known.aborted) } },
      { bool = { filter = up_to("made", known.horizon), must_not = one_of("type", batch.types) } },
      one_of("made", known.aborted),
    })
  end
end

return trim
