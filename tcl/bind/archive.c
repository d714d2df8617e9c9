/* Archive, and its items. */
#include "core/linalg/archive.h"
#include "tcl/bind/records.h"

static bool create(eg_call *c) {
    return (c->created = c->arg[0].given ? eg_archive_open(c->arg[0].text, c->run, c->err) : eg_archive_new()) !=
           nullptr;
}

static const eg_symbols *ids_of(const void *self) { return ((const eg_archive *)self)->ids; }
static bool ids(eg_call *c) { return eg_return(c, eg_tcl_names(ids_of(c->self))); }
static bool put(eg_call *c) { return eg_archive_put(c->self, c->arg[0].text, c->arg[1].object, c->err); }

typedef struct {
    eg_format format;
    const char *name;
    double shift;
} write_opts;

static const write_opts write_defaults = {EG_FORMAT_NPY, "feats", 0.01};
static const eg_opt write_spec[] = {
    {"-format", EG_CHOICE, offsetof(write_opts, format), 0, 0,
     "a NumPy, text or HTK file for each matrix, or one Kaldi archive", EG_ARCHIVE_FORMATS},
    {"-name", EG_TEXT, offsetof(write_opts, name), .doc = "of the files NAME.scp and NAME.ark"},
    {"-shift", EG_REAL, offsetof(write_opts, shift), 1e-7, 100, "seconds between rows, which HTK files record"},
    {}};

static bool fetch(void *context, eg_task *task, GError **err) {
    return (task->result = eg_archive_get(context, (int32_t)task->index, task->run, err)) != nullptr;
}

static bool write_all(eg_call *c) {
    const write_opts *opts = c->opts;
    const eg_layout layout = {opts->format, EG_AS_MATRIX, opts->shift};
    return eg_archive_write(&(eg_archive_job){c->arg[0].text, opts->name, layout, ids_of(c->self), c->self, fetch},
                            c->run, c->err);
}

static const eg_method methods[] = {
    {"ids", ids, "The ids, in the order of the source."},
    {"put",
     put,
     "Keep a copy of a matrix in memory, in place of any with that id. No file changes.",
     {{"id", EG_TEXT, nullptr, "one word"}, {"matrix", EG_OBJECT, "FMatrix|FVector", "the values"}},
     .example = "ark put utt1 fs:MEL.data"},
    {"write",
     write_all,
     "Write every matrix into a folder, in parallel, with a script that lists them.",
     {{"folder", EG_FILE, nullptr, "made if it is missing"}},
     {write_spec, &write_defaults, sizeof write_defaults},
     .example = "ark write feats/ -format compressedArk"},
    {}};

const eg_type eg_archive_type = {
    "Archive",
    "Matrices by utterance id, as Kaldi, NumPy and HTK keep them. Each is read when it is asked for.",
    {.run = create,
     .doc = "Open an archive, or make an empty one.",
     .args = {{"source", EG_FILE, nullptr,
               "a Kaldi archive, a Kaldi or HTK script (.scp), or a folder of ID.npy, ID.txt or HTK files",
               EG_OPTIONAL}},
     .example = "Archive ark data/train/feats.scp; ark:utt1.data mean"},
    {methods},
    .item_type = "ArchiveEntry",
    .item_names = ids_of};

static void *get_data(const eg_target *self, GError **err) {
    return eg_archive_get(self->object, self->item, nullptr, err);
}

const eg_type eg_archive_entry_type = {
    "ArchiveEntry", "One matrix of an Archive.",
    .parts =
        (const eg_part[]){{"data", "FMatrix", "its values; a vector is one row", get_data, .read_only = true}, {}}};
