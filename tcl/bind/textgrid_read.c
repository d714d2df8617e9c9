/* egret::readTextGrid. */
#include "tcl/bind/types.h"

#include "core/base/text.h"
#include "core/corpus/textgrid.h"

static Tcl_Obj *tier_value(const eg_tier *tier) {
    Tcl_Obj *dict = Tcl_NewDictObj(), *entries = eg_tcl_list();
    for (size_t i = 0; i < tier->intervals->len; i++) {
        const eg_tier_entry *each = &g_array_index(tier->intervals, eg_tier_entry, i);
        Tcl_Obj *entry = eg_tcl_list();
        eg_tcl_append(entry, Tcl_NewDoubleObj(each->start));
        if (!tier->of_points) eg_tcl_append(entry, Tcl_NewDoubleObj(each->end));
        eg_tcl_append(entry, eg_tcl_text(each->label));
        eg_tcl_append(entries, entry);
    }
    eg_tcl_put(dict, "name", eg_tcl_text(tier->name));
    eg_tcl_put(dict, "kind", eg_tcl_text(tier->of_points ? "points" : "intervals"));
    eg_tcl_put(dict, "start", Tcl_NewDoubleObj(tier->start));
    eg_tcl_put(dict, "end", Tcl_NewDoubleObj(tier->end));
    eg_tcl_put(dict, "entries", entries);
    return dict;
}

typedef struct {
    double start, end;
    Tcl_Obj *tiers;
} report;

static const eg_opt report_fields[] = {
    {"start", EG_REAL, offsetof(report, start), .doc = "seconds"},
    {"end", EG_REAL, offsetof(report, end), .doc = "seconds"},
    {"tiers", EG_VALUE, offsetof(report, tiers),
     .doc = "a list, in the file's order, of dicts: name, kind (intervals or points), start, end, and entries, each "
            "{start end label} or {time label}"},
    {}};

static bool read_textgrid(eg_call *c) {
    eg_auto eg_textgrid *grid = eg_textgrid_read(c->arg[0].text, ((const eg_text_opts *)c->opts)->encoding, c->err);
    if (!grid) return false;
    const report all = {grid->start, grid->end, eg_tcl_list()};
    for (size_t i = 0; i < grid->tiers->len; i++)
        eg_tcl_append(all.tiers, tier_value(&g_array_index(grid->tiers, eg_tier, i)));
    return eg_return_report(c, &all);
}

const eg_method eg_textgrid_read_commands[] = {
    {"egret::readTextGrid",
     read_textgrid,
     "Read a Praat TextGrid in the long, short, chronological or binary form.",
     {{"file", EG_FILE, nullptr, "the TextGrid"}},
     {eg_text_spec, &eg_text_defaults, sizeof eg_text_defaults},
     report_fields,
     "dict get [lindex [dict get [egret::readTextGrid talk.TextGrid] tiers] 0] entries"},
    {}};
