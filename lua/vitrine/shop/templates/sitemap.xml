<?xml version="1.0" encoding="UTF-8"?>
{% local root, item = it.is_index and "sitemapindex" or "urlset", it.is_index and "sitemap" or "url" %}
<{{ root }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for _, path in ipairs(it.paths) do %}
<{{ item }}><loc>{{ ui.origin }}{{ path }}</loc></{{ item }}>
{% end %}
</{{ root }}>
