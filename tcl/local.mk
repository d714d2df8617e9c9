packagedir = $(pkglibdir)
package_LTLIBRARIES = libegrettcl.la
libegrettcl_la_LDFLAGS = -module -avoid-version -no-undefined -export-symbols-regex '^Egret_Init$$'
# It holds the library's objects, so it needs no search path, and libtool builds it in a folder whose name has spaces.
libegrettcl_la_LIBADD = $(libegret_la_OBJECTS) $(libegret_la_LIBADD) $(TCL_LIBS)
libegrettcl_la_SOURCES = tcl/runtime/arguments.c tcl/runtime/call.c tcl/runtime/commands.c \
    tcl/runtime/common_methods.c tcl/runtime/describe.c tcl/runtime/internal.h tcl/runtime/library.c \
    tcl/runtime/path.c tcl/runtime/progress.c tcl/runtime/runtime.c tcl/runtime/runtime.h tcl/runtime/values.c \
    tcl/bind/acoustic_map.c tcl/bind/alignment.c tcl/bind/alignment.h tcl/bind/archive.c tcl/bind/bbi_tree.c \
    tcl/bind/bottleneck.c tcl/bind/channel.c tcl/bind/codebook_set.c tcl/bind/corpus.c tcl/bind/decoder.c \
    tcl/bind/decoder.h tcl/bind/dictionary.c tcl/bind/distrib_set.c tcl/bind/dtw.c tcl/bind/duration.c \
    tcl/bind/endpointer.c tcl/bind/estimator.c tcl/bind/estimator.h tcl/bind/feature.c tcl/bind/feature_apply.c \
    tcl/bind/feature_description.c tcl/bind/feature_description.h tcl/bind/feature_eval.c tcl/bind/feature_set.c \
    tcl/bind/feature_speakers.c tcl/bind/feature_steps.c tcl/bind/feature_steps.h tcl/bind/fmatrix.c \
    tcl/bind/fvector.c tcl/bind/grammar.c tcl/bind/hmm.c tcl/bind/hmm.h tcl/bind/import.c tcl/bind/labels.c \
    tcl/bind/lattice.c tcl/bind/lda.c tcl/bind/listener.c tcl/bind/ml_adapt.c tcl/bind/ngram_lm.c \
    tcl/bind/ngram_make.c tcl/bind/ngram_make.h tcl/bind/numbers.c tcl/bind/numbers.h tcl/bind/package.c \
    tcl/bind/path.c tcl/bind/phones.c tcl/bind/picture.c tcl/bind/pieces.c tcl/bind/polyphone_stats.c \
    tcl/bind/pronouncer.c tcl/bind/question_set.c tcl/bind/records.c tcl/bind/records.h tcl/bind/sample_set.c \
    tcl/bind/score.c tcl/bind/search.c tcl/bind/semi_tied.c tcl/bind/senone_set.c tcl/bind/shipped.c \
    tcl/bind/shipped.h tcl/bind/signal_adapt.c tcl/bind/snr.c tcl/bind/state_scores.c tcl/bind/statistics.c \
    tcl/bind/statistics.h tcl/bind/survey.c tcl/bind/sweep.c tcl/bind/system.c tcl/bind/terminal.c \
    tcl/bind/textgrid_read.c tcl/bind/topo_set.c tcl/bind/tree.c tcl/bind/types.h tcl/bind/utterance.c tcl/bind/vtln.c

# The index in the build folder points at the sources, so that edits to Tcl files need no make.
write_index = sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@BINARY[@]|$(1)|' -e 's|@LIBRARY[@]|$(2)|' \
    $(srcdir)/tcl/pkgIndex.tcl.in
noinst_DATA = pkgIndex.tcl
pkgIndex.tcl: tcl/pkgIndex.tcl.in Makefile
	$(AM_V_GEN)$(call write_index,.libs/libegrettcl.so,{$(abs_srcdir)/tcl/lib}) >$@
CLEANFILES += pkgIndex.tcl
EXTRA_DIST += tcl/pkgIndex.tcl.in tcl/lib

# Debian's tclsh looks for packages in lib/tcltk, and others look in lib.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(packagedir)' '$(DESTDIR)$(libdir)/tcltk' '$(DESTDIR)$(pkgdatadir)/scripts'
	$(call write_index,libegrettcl.so,{$(pkgdatadir)/tcl/lib}) >'$(DESTDIR)$(packagedir)/pkgIndex.tcl'
	ln -sfn ../$(PACKAGE) '$(DESTDIR)$(libdir)/tcltk/$(PACKAGE)'
	cd $(srcdir) && find tcl/lib scripts -name '*.tcl' | while read -r file; do \
	    $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	    $(INSTALL_DATA) "$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; done

uninstall-local:
	rm -rf '$(DESTDIR)$(packagedir)/pkgIndex.tcl' '$(DESTDIR)$(libdir)/tcltk/$(PACKAGE)' \
	    '$(DESTDIR)$(pkgdatadir)/tcl' '$(DESTDIR)$(pkgdatadir)/scripts'
