// Each passage and each remark is an element with the attribute data-origin. A click lights all
// those that have the same origin, and remarks are seen only while they are lit.
//
// All the columns together are far wider than a window. So most of them start folded, the open ones
// shrink to fit, and the last one, which has the assembly, stays in view when the others scroll.
#include "pipeline/page.h"

static const char style[] =
    "body { margin: 0; height: 100vh; display: flex; flex-direction: column;\n"
    "       font: 14px system-ui, sans-serif; color: #1d2330; background: #fff }\n"
    "header, footer { padding: 8px 12px; background: #eef1f6 }\n"
    "h1 { display: inline; margin-right: 1em; font-size: 16px; overflow-wrap: anywhere }\n"
    "main { flex: 1; min-height: 0; display: flex; overflow-x: auto }\n"
    "section { min-width: 18em; max-width: 30em; display: flex; flex-direction: column;\n"
    "          border-right: 1px solid #c9cfdb }\n"
    "section:last-child { flex: none; position: sticky; right: 0; background: #fff;\n"
    "                     box-shadow: -1px 0 #c9cfdb }\n"
    "h2 { margin: 0; font-size: 14px }\n"
    "button { width: 100%; padding: 6px 10px; border: 0; border-bottom: 1px solid #c9cfdb;\n"
    "         font: inherit; text-align: left; color: inherit; background: none; cursor: pointer "
    "}\n"
    "pre { margin: 0; padding: 6px 10px; overflow: auto; position: relative; tab-size: 4;\n"
    "      font: 12px/1.45 ui-monospace, monospace }\n"
    ".folded { flex: none; min-width: 0 }\n"
    ".folded pre { display: none }\n"
    ".folded button { writing-mode: vertical-lr; padding: 10px 4px; border: 0 }\n"
    "span { cursor: pointer }\n"
    "span:hover { background: #e3ecfb }\n"
    "span.lit { background: #ffe58a }\n"
    "footer { height: 7em; overflow: auto }\n"
    "footer p { display: none; margin: 2px 0 }\n"
    "footer p.lit { display: block }\n";

static const char script[] =
    "const openAtFirst = ['input', 'fast-select', 'legalize', 'select'];\n"
    "for (const section of document.querySelectorAll('section:not(:last-child)'))\n"
    "  section.classList.toggle('folded', !openAtFirst.includes(section.firstChild.textContent));\n"
    "function scrollToLit(column) {\n"
    "  const first = column.querySelector('.lit');\n"
    "  if (first)\n"
    "    column.scrollTop = first.offsetTop - column.clientHeight / 3;\n"
    "}\n"
    "document.querySelector('main').addEventListener('click', ({target}) => {\n"
    "  if (target.matches('button')) {\n"
    "    const section = target.closest('section');\n"
    "    section.classList.toggle('folded');\n"
    "    scrollToLit(section.querySelector('pre'));\n"
    "  }\n"
    "  if (!target.dataset.origin)\n"
    "    return;\n"
    "  for (const element of document.querySelectorAll('[data-origin]'))\n"
    "    element.classList.toggle('lit', element.dataset.origin === target.dataset.origin);\n"
    "  document.getElementById('no-remark').classList.toggle(\n"
    "      'lit', !document.querySelector('footer .lit[data-origin]'));\n"
    "  for (const column of document.querySelectorAll('pre'))\n"
    "    if (!column.contains(target))\n"
    "      scrollToLit(column);\n"
    "});\n";

static void print_escaped(Buffer *page, const char *bytes, size_t length) {
    for (const char *next = bytes; next != bytes + length; next++) {
        if (*next == '<' || *next == '&')
            buffer_string(page, *next == '<' ? "&lt;" : "&amp;");
        else
            buffer_char(page, *next);
    }
}

static void write_head(Buffer *page, Text function, const char *target) {
    buffer_string(page, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n<title>@");
    print_escaped(page, function.bytes, function.length);
    buffer_format(page, "</title>\n<style>\n%s</style>\n<header><h1>@", style);
    print_escaped(page, function.bytes, function.length);
    buffer_format(page,
                  " for %s</h1>Click a value to follow it through the passes, or a pass to open "
                  "or fold it.</header>\n<main>\n",
                  target);
}

static void write_column(Buffer *page, const Column *column) {
    Text listing = column->listing;
    buffer_format(page, "<section><h2><button>%s</button></h2><pre>", column->pass);
    size_t done = 0;
    for (uint32_t i = 0; i < column->passage_count; i++) {
        const Passage *passage = &column->passages[i];
        print_escaped(page, listing.bytes + done, passage->start - done);
        buffer_format(page, "<span data-origin=%u>", passage->origin.value);
        print_escaped(page, listing.bytes + passage->start, passage->end - passage->start);
        buffer_string(page, "</span>");
        done = passage->end;
    }
    print_escaped(page, listing.bytes + done, listing.length - done);
    buffer_string(page, "</pre></section>\n");
}

void page_write(Buffer *page, Text function, const char *target, const Explanation *explanation) {
    write_head(page, function, target);
    array_for_each (column, &explanation->columns)
        write_column(page, column);
    buffer_string(page, "</main>\n<footer aria-live=polite>\n<p id=no-remark>No rule was applied "
                        "to this: it needs none, or it became part of another value.\n");
    array_for_each (remark, &explanation->remarks) {
        buffer_format(page, "<p data-origin=%u>", remark->origin.value);
        print_escaped(page, remark->text.bytes, remark->text.length);
        buffer_char(page, '\n');
    }
    buffer_format(page, "</footer>\n<script>\n%s</script>\n", script);
}
