libegret_la_SOURCES += core/feat/analyser.c core/feat/dropouts.c core/feat/dropouts.h core/feat/endpoints.c \
    core/feat/feature_file.c core/feat/feature_set.c core/feat/internal.h core/feat/linear_map.c core/feat/means.c \
    core/feat/pipeline.c core/feat/speaker_file.c core/feat/speaker_table.c core/feat/speech_meter.c \
    core/feat/speech_meter.h core/feat/stage.c core/feat/step.c core/feat/steps_audio.c core/feat/steps_map.c \
    core/feat/steps_noise.c core/feat/steps_numbers.c core/feat/steps_repair.c core/feat/steps_speaker.c \
    core/feat/steps_spectrum.c core/feat/steps_time.c core/feat/stream.c core/feat/suppress.c
nobase_pkginclude_HEADERS += core/feat/endpoints.h core/feat/feature_set.h core/feat/pipeline.h core/feat/speaker.h \
    core/feat/speaker_table.h core/feat/stage.h core/feat/step.h core/feat/suppress.h
