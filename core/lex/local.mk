libegret_la_SOURCES += core/lex/dictionary.c core/lex/dictionary_text.c core/lex/graphones.c core/lex/joint_model.c \
    core/lex/joint_search.c core/lex/letters.c core/lex/missing.c core/lex/phones.c core/lex/pronouncer.c
nobase_pkginclude_HEADERS += core/lex/dictionary.h core/lex/graphones.h core/lex/joint_model.h core/lex/letters.h \
    core/lex/missing.h core/lex/phones.h core/lex/pronouncer.h
