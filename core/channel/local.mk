libegret_la_SOURCES += core/channel/band.c core/channel/channel.c core/channel/contaminate.c core/channel/packets.c \
    core/channel/snr.c core/channel/sounds.c core/channel/stages.h
nobase_pkginclude_HEADERS += core/channel/channel.h core/channel/snr.h core/channel/sounds.h
