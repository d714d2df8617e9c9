# egret lab ?LAB?

egret::subcommand lab {Learn how a recogniser works, at the prompt. A lab explains, draws, and checks your answers, and
    goes on where you left it. Without one, the labs are listed.
    Example: egret lab 1} {
    {?lab? file "its number, or a lab's Tcl file"}
} {
    {-corpus  file               "transcribed speech to use in place of Debian's"}
    {-model   file               "a model to use in place of en"}
    {-step    {integer 1 100000} "go to this step, and keep the answers"}
    {-restart boolean            "forget the answers, and start again"}
    {-solve   boolean            "run the worked solution unattended, and leave your progress alone"}
    {-report  file               "write your answers and pictures as an HTML page; with -solve, the worked ones"}
    {-student text               "your name, for that page"}
} {
    variable library
    namespace eval ::lab {namespace path ::egret}
    foreach file [lsort [glob -directory $library/labs *.tcl]] {uplevel #0 [list source -encoding utf-8 $file]}
    if {$lab eq ""} {
        if {[dict size $given]} {fail USAGE "[lindex $given 0] needs a lab; \"egret lab\" lists them"}
        return [puts [::lab::Listing]]
    }
    if {($solve || $report ne "") && ($restart || $step ne "")} {fail USAGE "-restart and -step do not go with -solve or -report"}
    ::lab::Read [::lab::Find $lab]
    set inputs [dict filter $given key -corpus -model]
    if {$solve} {
        ::lab::Solve $inputs $report $student
    } elseif {$report ne ""} {
        ::lab::LoadProgress
        ::lab::WriteReport $report $student
    } else {
        ::lab::Begin $inputs $restart $step
        variable promptScript ::lab::Resume
    }
}
