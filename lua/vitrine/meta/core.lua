---@meta vitrine.core
-- The types of the C module (csrc/binding). It is internal. What can fail returns `nil, message, code`.

--- `#` is its size, and `==` compares keys. `+`, `*` and `-` are union, intersection and difference.
---@class vitrine.Bitmap: userdata
---@field contains fun(self, key: integer): boolean
---@field add fun(self, key: integer): vitrine.Bitmap
---@field remove fun(self, key: integer): vitrine.Bitmap
---@field union fun(self, other: vitrine.Bitmap): vitrine.Bitmap
---@field intersection fun(self, other: vitrine.Bitmap): vitrine.Bitmap
---@field difference fun(self, other: vitrine.Bitmap): vitrine.Bitmap
---@field symmetric_difference fun(self, other: vitrine.Bitmap): vitrine.Bitmap
---@field each fun(self): fun(): integer?
---@field serialize fun(self): string

--- An object or a list of a lazy response. It is read as a table is, but not with `pairs` or `ipairs`.
---@class vitrine.Part: userdata
---@field [string|integer] any

--- A path is keys and positions with dots between them; "" is the value itself.
---@class vitrine.Lazy
---@field each fun(part: vitrine.Part?, ...: string): fun(): any, ... each position or key, and the value at each path
---@field get fun(part: vitrine.Part|table|nil, ...: string): ... the value at each path
---@field plain fun(value: any): any a part as tables, and anything else as it is
---@field json fun(part: vitrine.Part): string

--- A query with its parameters filled in. A constraint's text is its name.
---@class vitrine.core.Node
---@field kind "constraint"|"string"|"number"|"moment"|"boolean"|"null"|"word"|"range"|"keys"
---@field text string
---@field ordinal integer for `reject_node`
---@field keys vitrine.Bitmap?
---@field [integer] vitrine.core.Node

---@class vitrine.core
---@field FORMAT integer the newest that a store may have
---@field BUILD_ID string see vitrine.build
---@field null lightuserdata
---@field array_metatable table
---@field number_metatable table
---@field constraint_metatable table
---@field constraint_names string[]
---@field lazy vitrine.Lazy
---@field bitmap fun(keys: integer[]): vitrine.Bitmap
---@field deserialize_bitmap fun(bytes: string): vitrine.Bitmap?, string?, vitrine.Code?
---@field bind_foreign fun(query: vitrine.core.Query, parameters: table?): vitrine.core.ForeignPlan?,
---  string?, vitrine.Code?
---@field reject_node fun(query: vitrine.core.Query, parameters: table?, ordinal: integer, cause: string): nil, string
---@field hint fun(wrong: string, names: string[]): string "; did you mean …?"
---@field base64 fun(bytes: string): string
---@field parse_html fun(html: string): (string|{ tag: string, attributes: table, children: table })[]?
---@field sheet_row fun(text: string, offset: integer, delimiter: string, goes_on: boolean?): any, any, vitrine.Code?
---@field xml_records fun(document: string, encoding: string?, names: table): string?, any, vitrine.Code?
---@field zone_offset fun(zone: string, seconds: integer): integer?
---@field to_utf8 fun(bytes: string, encoding: string): string?, boolean|string, vitrine.Code? and whether that is all
---@field split fun(text: string, separators: string): string[]
---@field valid_size fun(bytes: string): integer how many of the first are UTF-8
---@field without_signs fun(text: string): string with a space for what is no letter or digit
---@field html_text fun(html: string): string what a browser would show
---@field seconds fun(datetime: string?): integer? since 1970; without one, those of a query's "now"
---@field fold fun(text: string): string without letter case, in NFKC
---@field currency fun(code: string): string, integer its sign and decimal places
---@field encode fun(value: any): string?, string?
---@field decode fun(json: string): any, string?, vitrine.Code?
---@field parse_query fun(text: string): vitrine.Constraint?, string?, vitrine.Code?
---@field search_text fun(query: vitrine.core.Query, parameters: table?): string|false|nil
---@field print_query fun(tree: vitrine.Constraint): string?, string?
---@field open_file fun(path: string, create: boolean, temporary: boolean?): vitrine.core.File?, string?, vitrine.Code?
---@field open_salvage fun(path: string, only_certain: boolean?): vitrine.core.Salvage?, string?, vitrine.Code?
---@field try_drop_file fun(path: string): boolean?, string?, vitrine.Code? false while it is locked
---@field is_catalog_file fun(path: string): boolean?, string?, vitrine.Code?
---@field follow_links fun(path: string): string what it names, which need not exist
---@field is_replaceable fun(path: string): boolean
---@field is_same_file fun(first: string, second: string): boolean
---@field publish fun(from: string, to: string, replace: boolean?): boolean?, string?, vitrine.Code?
---@field try_lock_file fun(path: string): { close: fun(self) }|false|nil, string?, vitrine.Code?
---@field copy_permissions fun(from: string, to: string)
---@field cluster_cache fun(): vitrine.core.Cache?, string?, vitrine.Code?
---@field indent_json fun(json: string): string?, string?, vitrine.Code?
---@field calculate fun(operation: string, a: string, b: string, places: integer?, rounding: string?): any, string?
---@field number_text fun(number: number): string?
---@field fix_now fun(datetime: string?): true?, string?, vitrine.Code?
---@field ballast fun(): userdata makes the collector come sooner for whatever keeps it
---@field raise_flag lightuserdata a C function that sets a `bool *`
---@field random_token fun(): string
---@field read_input fun(): string?, string? what standard input has now; "" at its end
---@field digest fun(text: string): string
---@field clock fun(): number seconds, monotonic
---@field wall_clock fun(): number seconds since 1970
---@field sleep fun(seconds: number)
---@field terminal_width fun(descriptor: integer): integer?
---@field text_width fun(text: string): integer
---@field escape_text fun(text: string): string
local core = {}

---@alias vitrine.core.Query string|vitrine.Constraint

---@alias vitrine.core.Ask fun(self, query: vitrine.core.Query, given: table?, deadline: number?): any, string?, any

---@class vitrine.core.File
---@field query vitrine.core.Ask
---@field query_lazy vitrine.core.Ask
---@field query_json vitrine.core.Ask
---@field explain vitrine.core.Ask
---@field get fun(self, type: string, pk: integer): table?, string?, vitrine.Code?
---@field schema fun(self, type: string): table?, string?, vitrine.Code?
---@field count fun(self, type: string): integer?, string?, vitrine.Code?
---@field info fun(self): vitrine.Info?, string?, vitrine.Code?
---@field walk fun(self, query: vitrine.core.Query, parameters: table?): vitrine.core.Walk?, string?, vitrine.Code?
---@field upstream fun(self): string|false|nil, string?, vitrine.Code? the note of a mirror
---@field check fun(self): { entities: integer, problems: string[] }?, string?, vitrine.Code?
---@field try_begin fun(self, replaces_older: boolean?): vitrine.core.Writer|false|nil, string?, vitrine.Code?
---@field open_old fun(self): vitrine.core.OldFile|false|nil, string?, vitrine.Code? false in today's format
---@field join_line fun(self): vitrine.core.Place?, string?, vitrine.Code?
---@field export fun(self): vitrine.core.Export?, string?, vitrine.Code?
---@field close fun(self)

--- In the line of those who wait for a file's write lock.
---@class vitrine.core.Place
---@field count_ahead fun(self): integer also renews it
---@field close fun(self)

---@class vitrine.core.Writer
---@field get fun(self, type: string, pk: integer): table?, string?, vitrine.Code?
---@field query fun(self, query: vitrine.core.Query, parameters: table?): table?, string?, vitrine.Code?
---@field schema fun(self, type: string): table?, string?, vitrine.Code?
---@field types fun(self): string[]?, string?, vitrine.Code?
---@field keys fun(self, query: vitrine.core.Query, parameters: table?): vitrine.Bitmap?, string?, vitrine.Code?
---@field written_keys fun(self, type: string): vitrine.Bitmap?, string?, vitrine.Code?
---@field hold_batch fun(self, holds: boolean): integer?, string?, vitrine.Code?
---@field prefetch fun(self, type: string, keys: vitrine.Bitmap): true?, string?, vitrine.Code?
---@field upsert fun(self, entity: table): integer?, string?, vitrine.Code?
---@field delete fun(self, type: string, pk: integer): integer?, string?, vitrine.Code?
---@field delete_subtree fun(self, type: string, pk: integer): integer?, string?, vitrine.Code?
---@field open_walk fun(self, query: vitrine.core.Query, parameters: table?): integer?, string?, vitrine.Code?
---@field next_records fun(self, walk: integer): table[]|false|nil, string?, vitrine.Code? false at the end
---@field close_walk fun(self, walk: integer)
---@field delete_where fun(self, query: vitrine.core.Query, parameters: table?): integer?, string?, vitrine.Code?
---@field define fun(self, schema: table, replace: boolean|vitrine.FieldEdit?): integer?, string?, vitrine.Code?
---@field drop_type fun(self, type: string): integer?, string?, vitrine.Code?
---@field drop_all fun(self): integer?, string?, vitrine.Code?
---@field reserve_keys fun(self, type: string, last_key: integer): integer?, string?, vitrine.Code?
---@field versions fun(self): string?, string?, vitrine.Code?
---@field add_versions fun(self, versions: string): integer?, string?, vitrine.Code?
---@field begin_source fun(self, place: string, is_copy: boolean?): integer?, string?, vitrine.Code?
---@field import_text fun(self, block: string): integer?, string?, vitrine.Code? the source's entities so far
---@field import_record fun(self, record: table): integer?, string?, vitrine.Code?
---@field import_entity fun(self, entity: table, line: integer): integer?, string?, vitrine.Code?
---@field split_text fun(self, block: string): { line: integer, record: table }[]?, string?, vitrine.Code?
---@field take_outcomes fun(self): table<string, table<string, vitrine.Bitmap>>?, string?, vitrine.Code?
---@field end_source fun(self): integer?, integer|string, vitrine.Code? its entities and schemas
---@field commit fun(self, note: string?, token: string?): true?, string?, vitrine.Code?
---@field close fun(self)

---@class vitrine.core.Walk
---@field next_records fun(self): table[]|false|nil, string?, vitrine.Code? false at the end
---@field watch? fun(self) of a file: from now on, it lets go of its commit by itself
---@field close fun(self)

---@class vitrine.core.Export
---@field last_keys fun(self): table<string, integer>?, string?, vitrine.Code?
---@field versions fun(self): string?, string?, vitrine.Code? see csrc/change/versions.h
---@field losses? fun(self): table?, string?, vitrine.Code? of a salvage, after its last line
---@field next_line fun(self): string|false|nil, string?, vitrine.Code?
---@field close fun(self)

---@class vitrine.core.Salvage: vitrine.core.Export
---@field older_format fun(self): integer?, string that of its file, and the versions as that encodes them

---@class vitrine.core.OldFile
---@field describe fun(self): vitrine.migration.Facts?, string?, vitrine.Code?
---@field next_line fun(self): string|false|nil, string?, vitrine.Code?
---@field close fun(self)

---@class vitrine.core.Cache
---@field view fun(self, commit: integer, aborted: integer[], state: string, scripts: string, ...): any

--- Its other methods can fail with "pending", and are called through vitrine.cluster.View:ask.
---@class vitrine.core.View
---@field wanted fun(self): string[], string? searches, and the id of a blob
---@field supply_replies fun(self, body: string): true?, string?, vitrine.Code?
---@field supply_blob fun(self, text: string): true?, string?, vitrine.Code?
---@field forget fun(self)
---@field has_full_batch fun(self): boolean
---@field close fun(self)

--- See csrc/cluster/write/cluster_writer.h. Only the last of a transaction has `blobs` and what follows.
---@class vitrine.core.Batch
---@field made string[]
---@field documents string[]
---@field ended string[]
---@field blobs table<string, string>?
---@field state string?
---@field types string[]
---@field kept_blobs string[]
---@field changed boolean
---@field dropped boolean

return core
