/* TmSet and TopoSet. */
#include "core/am/topologies.h"
#include "tcl/bind/records.h"

static bool create_transitions(eg_call *c) {
    c->created = eg_transition_set_new();
    return true;
}

static const eg_method transition_methods[] = {
    {"add",
     eg_bind_add,
     "Add a transition model, or replace it.",
     {{"name", EG_TEXT, nullptr, "any name"},
      {"transitions", EG_TEXT, nullptr,
       "a list of {offset cost}: 0 loops, 1 advances, 2 skips; a cost is -log of a probability"}},
     .example = "tms add even {{0 0.69} {1 0.69}}",
     .data = &eg_transition_records},
    EG_FILE_METHODS(&eg_transition_records),
    {}};

static const eg_symbols *transition_names(const void *self) { return ((const eg_transition_set *)self)->names; }

const eg_type eg_tm_set_type = {"TmSet",
                                "Transition models: the ways out of a state, and their costs.",
                                {.run = create_transitions, .doc = "Make an empty set."},
                                {transition_methods},
                                .item_type = "Tm",
                                .item_names = transition_names};

const eg_type eg_tm_type = {"Tm", "One transition model of a TmSet.",
                            .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_transition_records), {}}}};

static bool create_topologies(eg_call *c) {
    c->created = eg_topology_set_new(c->arg[0].object, c->arg[1].object);
    return true;
}

static const eg_method topology_methods[] = {
    {"add",
     eg_bind_add,
     "Add a topology, or replace it.",
     {{"name", EG_TEXT, nullptr, "any name"},
      {"roots", EG_TEXT, nullptr, "for each state, the tree node where the search for its distribution starts"},
      {"transitions", EG_TEXT, nullptr, "for each state, its transition model"}},
     .example = "topologies add three {ROOT-b ROOT-m ROOT-e} {even even even}",
     .data = &eg_topology_records},
    EG_FILE_METHODS(&eg_topology_records),
    {}};

static const eg_part topology_parts[] = {
    {"senones", "SenoneSet", "what the states emit", .offset = offsetof(eg_topology_set, senones)},
    {"transitions", "TmSet", "how they are left", .offset = offsetof(eg_topology_set, transitions)},
    {}};

static const eg_symbols *topology_names(const void *self) { return ((const eg_topology_set *)self)->names; }

const eg_type eg_topo_set_type = {"TopoSet",
                                  "Topologies: the states of a phone's HMM, from left to right.",
                                  {.run = create_topologies,
                                   .doc = "Make an empty set.",
                                   .args = {{"senones", EG_OBJECT, "SenoneSet", "what the states emit"},
                                            {"transitions", EG_OBJECT, "TmSet", "how they are left"}}},
                                  {topology_methods},
                                  .parts = topology_parts,
                                  .item_type = "Topo",
                                  .item_names = topology_names};

const eg_type eg_topo_type = {"Topo", "One topology of a TopoSet.",
                              .methods = {(const eg_method[]){EG_RECORD_METHOD(&eg_topology_records), {}}}};
