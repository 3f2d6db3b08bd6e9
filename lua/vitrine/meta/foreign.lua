---@meta
-- A query on an attached index, as the engine's binder gives it. See csrc/query/bind/foreign_plan.h.

--- One use of a field, with the values that it is tested against.
---@class vitrine.core.Mention
---@field constraint vitrine.core.Node
---@field name vitrine.core.Node primaryKey and esQuery have none
---@field [integer] vitrine.core.Node

--- A mention, or a junction of the filters that it lists. None is empty.
---@class vitrine.core.Filter
---@field junction ("and"|"or"|"not")?
---@field is_slider boolean? it is a test of an attribute, with only `and` between it and userFilter

---@class vitrine.core.Ordering: vitrine.core.Mention
---@field descending boolean

---@class vitrine.core.HistogramRequest: vitrine.core.Mention
---@field buckets integer
---@field equal_counts boolean

---@class vitrine.core.Paging
---@field number integer? of a page; a strip has none
---@field offset integer
---@field limit integer
---@field is_given boolean by the query

---@class vitrine.core.ForeignPlan
---@field index vitrine.core.Node
---@field conjuncts vitrine.core.Filter[]
---@field order vitrine.core.Ordering[]
---@field distinct vitrine.core.Mention[]
---@field histograms vitrine.core.HistogramRequest[]
---@field paging vitrine.core.Paging
---@field content vitrine.core.Node[] entityBody and attributes
