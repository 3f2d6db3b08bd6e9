-- The routes: which queries a path takes, and which page is made of them.
local core = require "vitrine.core"
local exchange = require "vitrine.shop.exchange"
local lazy = require("vitrine").lazy
local names = require "vitrine.shop.names"
local present = require "vitrine.shop.present"
local queries = require "vitrine.shop.queries"

local pages = {}

local LAST_KEY = 2147483647

local function no_page()
  return nil, "there is no such page", "no_page"
end

--- What a path in one of the folders names; nil if it cannot name anything.
---@param here vitrine.shop.Visit
---@return vitrine.shop.Scope?
local function scope_of(here, folder, slug)
  local by_code = here.shop.by_code[folder]
  local digits = (not by_code or slug:sub(1, 1) == "~") and slug:match(by_code and "^~(%d+)$" or "^(%d+)$")
  local key = digits and tonumber(digits)
  if by_code ~= nil and key and key >= 1 and key <= LAST_KEY then
    return { folder = folder, by = "key", slug = key }
  end
  return by_code and core.valid_size(slug) == #slug and { folder = folder, by = "code", slug = slug } or nil
end

local function last_token(text)
  return core.tokens(text):match("%S*$")
end

--- Enter finds what the suggestions showed: the last word is unfinished if they only go on from it, or if there are
--- none and nothing has it as it is. Other texts are searched whole, since only a whole word names a kind.
---@param here vitrine.shop.Visit
---@return ("whole"|"unfinished"|"wordless")? reading, string? message, vitrine.Code? code
local function reading_of(here, scope)
  local response, message, code = here.catalog:query(queries.reading(here, scope, "unfinished"))
  if not response or not response.search then
    return response and "wordless", message, code
  end
  local typed, goes_on = last_token(here.chosen.q), false
  for _, suggestion in ipairs(response.suggestions) do
    local completed = last_token(suggestion.text)
    if completed == typed then
      return "whole"
    end
    goes_on = goes_on or completed:sub(1, #typed) == typed
  end
  if response.suggestions[1] or response.total == 0 then
    return goes_on and "unfinished" or "whole"
  end
  local whole
  whole, message, code = here.catalog:query(queries.reading(here, scope, "whole"))
  if not whole then
    return nil, message, code
  end
  return whole.search.complete == 0 and response.search.complete > 0 and "unfinished" or "whole"
end

--- The response of a list, by one of the catalog's methods.
---@param here vitrine.shop.Visit
---@param method "query_lazy"|"query_json"
local function ask_listing(here, scope, method)
  local message, code
  if here.chosen.q and not here.reading then
    here.reading, message, code = reading_of(here, scope)
  end
  if here.chosen.limits and not message then
    message, code = select(2, exchange(here))
  end
  if message then
    return nil, message, code
  end
  return here.catalog[method](here.catalog, queries.listing(here, scope))
end

--- It asks again for a page number past the end, and if it needs names after all.
---@param here vitrine.shop.Visit
---@param product_type table? the entity, on its page
local function listing_page(here, scope, product_type)
  if here.is_bare == nil then
    here.is_bare = names.are_known(here)
  end
  local response, message, code = ask_listing(here, scope, "query_lazy")
  if not response then
    return nil, message, code
  end
  local last, node = lazy.get(response, "page.last", "current_node.path.1.pk")
  if scope and not (product_type or node) then
    return no_page()
  end
  local page = here.chosen.page <= last and present.listing(here, response, product_type)
  if page and not (here.is_bare and here.names.lacked) then
    return page
  end
  here.chosen.page, here.is_bare = math.min(here.chosen.page, last), false
  return listing_page(here, scope, product_type)
end

--- The response with the one entity that a path names.
---@param here vitrine.shop.Visit
local function look_up(here, query, parameters)
  local response, message, code = here.catalog:query(query, parameters)
  if response and response.total == 0 then
    return no_page()
  end
  return response, message, code
end

local function type_page(here, scope)
  local response, message, code = look_up(here, queries.product_type(here, scope))
  if not response then
    return nil, message, code
  end
  return listing_page(here, { folder = "/t/", by = "key", slug = response.records[1].pk }, response.records[1])
end

local function product_page(here, scope)
  local response, message, code = look_up(here, queries.product(here, scope))
  return response and present.product(here, response), message, code
end

local function suggestions(here)
  if not here.chosen.q then
    return no_page()
  end
  local response, message, code = here.catalog:query_lazy(queries.suggestions(here))
  return response and present.suggestions(here, response), message, code
end

local function sitemap(here)
  local response, message, code = here.catalog:query_lazy(queries.sitemap(here))
  if response and here.chosen.page > response.page.last then
    return no_page()
  end
  return response and present.sitemap(here, response), message, code
end

local function sitemap_index(here)
  local page, message, code = sitemap(here)
  return page and page.files > 1 and present.sitemap_index(page) or page, message, code
end

local function response_text(here, scope)
  return ask_listing(here, scope, "query_json")
end

local PAGES = {
  ["/"] = listing_page, ["/search"] = listing_page, ["/suggest"] = suggestions,
  ["/c/"] = listing_page, ["/t/"] = type_page, ["/p/"] = product_page,
  ["/sitemap.xml"] = sitemap_index, ["/sitemap-part.xml"] = sitemap,
}
local RESPONSES = { ["/"] = response_text, ["/search"] = response_text, ["/c/"] = response_text }

local function follow(routes, here, path)
  local folder = path:sub(3, 3) == "/" and path:sub(1, 3)
  local route, scope = routes[folder or path], folder and scope_of(here, folder, path:sub(4))
  if not route or folder and (not scope or folder == path) then
    return no_page()
  end
  return route(here, scope or nil)
end

--- A page's data.
---@param here vitrine.shop.Visit
---@param path string
---@return table? page, string? message, string? code
function pages.data(here, path)
  local page, message, code = follow(PAGES, here, path)
  if code == "no_page" and path:find("./$") then -- unless the slash belongs to a code
    here.path = path:sub(1, -2)
    return follow(PAGES, here, here.path)
  end
  return page, message, code
end

--- The response to the query of /, /search or /c/CATEGORY, as the engine writes it. A category that does not exist
--- has no products, and no `current_node`.
---@param here vitrine.shop.Visit
---@param path string
---@return string? json, string? message, string? code
function pages.response(here, path)
  return follow(RESPONSES, here, path)
end

return pages
