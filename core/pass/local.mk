libegret_la_SOURCES += core/pass/accumulate.c core/pass/anchors.c core/pass/bottleneck_pass.c \
    core/pass/corpus_features.c core/pass/decoder.c core/pass/feature_export.c core/pass/feature_store.c \
    core/pass/feature_store.h core/pass/follower.c core/pass/frame_labels.c core/pass/frame_sample.c \
    core/pass/incremental.c core/pass/incremental_state.h core/pass/labels.c core/pass/listener.c \
    core/pass/long_recordings.c core/pass/microphones.c core/pass/outside_scores.c core/pass/path.c core/pass/pieces.c \
    core/pass/polyphones.c core/pass/recognise.c core/pass/sampling.c core/pass/source.c core/pass/speaker_fsa.c \
    core/pass/speaker_sums.c core/pass/speech_sample.c core/pass/stepper.c core/pass/survey.c core/pass/sweep.c \
    core/pass/transmit.c core/pass/voices.c core/pass/vtln.c core/pass/warp_search.c
nobase_pkginclude_HEADERS += core/pass/accumulate.h core/pass/anchors.h core/pass/bottleneck_pass.h \
    core/pass/corpus_features.h core/pass/decoder.h core/pass/feature_export.h core/pass/follower.h \
    core/pass/frame_labels.h core/pass/frame_sample.h core/pass/incremental.h core/pass/labels.h core/pass/listener.h \
    core/pass/long_recordings.h core/pass/microphones.h core/pass/outside_scores.h core/pass/path.h core/pass/pieces.h \
    core/pass/polyphones.h core/pass/sampling.h core/pass/source.h core/pass/speaker_fsa.h core/pass/speech_sample.h \
    core/pass/stepper.h core/pass/survey.h core/pass/sweep.h core/pass/transmit.h core/pass/voices.h core/pass/vtln.h \
    core/pass/warp_search.h
