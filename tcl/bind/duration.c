/* egret::audioSeconds. */
#include "core/audio/audio.h"
#include "tcl/bind/types.h"

enum { PIECE = 1 << 16 };

static bool audio_seconds(eg_call *c) {
    eg_auto eg_audio *audio = eg_audio_open(c->arg[0].text, &eg_audio_defaults, c->err);
    g_autofree float *samples = g_new(float, PIECE);
    for (size_t count = PIECE; audio && count > 0;)
        if (!eg_audio_next(audio, samples, PIECE, &count, c->err) || !eg_poll(c->run, EG_UNKNOWN_FRACTION, c->err))
            return false;
    return audio && eg_return_real(c, eg_audio_seconds(audio));
}

const eg_method eg_duration_commands[] = {{"egret::audioSeconds",
                                           audio_seconds,
                                           "The length of an audio file, from its samples and not from its header.",
                                           {{"path", EG_FILE, nullptr, "any audio file"}}},
                                          {}};
