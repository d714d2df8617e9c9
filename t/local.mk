# A test is t/NAME.c, listed here, or any t/NAME.tcl, or t/NAME.exp for expect. All print TAP.
LDADD = $(libegret_la_OBJECTS) $(libegret_la_LIBADD)
AM_LDFLAGS = -no-install

check_PROGRAMS += t/bottleneck t/edits t/features t/frame_scorer t/fsa t/linalg t/ngram t/ngram_estimate t/scorers \
    t/simd
t_ngram_LDADD = $(LDADD) $(CORE_LIBS)
EXTRA_DIST += $(tcl_tests) t/lib t/run

tcl_tests = $(wildcard $(srcdir)/t/*.tcl $(srcdir)/t/*.exp)
# make check ONLY='t/simd ../t/path.tcl' runs a few.
check-local: $(check_PROGRAMS)
	EGRET='$(abs_builddir)/egret' TCLSH='$(TCLSH)' TCLLIBPATH='{$(abs_builddir)}' \
	    SANITIZER_RUNTIME='$(SANITIZER_RUNTIME)' \
	    $(PROVE) --jobs "$$(nproc)" --exec '$(srcdir)/t/run' $(or $(ONLY),$(check_PROGRAMS) $(tcl_tests))

EXTRA_PROGRAMS += scripts/bench/scoring
CLEANFILES += scripts/bench/scoring
.PHONY: bench-scoring
bench-scoring: scripts/bench/scoring
	@scripts/bench/scoring
