/* The models that come with Egret: the folders under models/, in the source tree or the installation. */
#pragma once

#include "tcl/bind/types.h"

/* The folder to read for a model's name, for g_free. That is the name itself, unless it has no slash, names no folder
 * here, and is that of a shipped model. Only reading goes through this, so a save never reaches a shipped model. */
char *eg_model_folder(eg_call *c, const char *name);
