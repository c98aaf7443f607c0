# Rules that every folder shares. V=1 shows the commands.

Q := $(if $(V),,@)
say = @mkdir -p $(@D) && printf '  %-5s %s\n' $1 $(patsubst $(BUILD)/%,%,$@)

sources = $(sort $(shell find $1 -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)

# flags.FOLDER holds extra flags for the sources directly in FOLDER, for compiler and linter.
folder_flags = $(flags.$(patsubst %/,%,$(dir $1)))

# $(call remember,NAME,TEXT) is a file that changes when TEXT does, to depend on.
define remember
$(shell mkdir -p $(BUILD)/stamps)$(if $(call same,$(strip $(file <$(BUILD)/stamps/$1)),$(strip x $2)),,$(file \
	>$(BUILD)/stamps/$1,$(strip x $2)))$(BUILD)/stamps/$1
endef
same = $(and $(findstring $1,$2),$(findstring $2,$1))

FLAGS_STAMP := $(call remember,flags,$(COMPILE) $(LINK) $(LIBS) $(OPENMPI_CFLAGS) $(MPICH_CFLAGS) \
	$(OPENMPI_LIBS) $(MPICH_LIBS))

# $(eval $(call registry,FOLDER)) makes "FOLDER.def", with ENTRY(name) for each FOLDER/name.c,
# so that adding a file there is all that it takes to register what it defines.
define registry
GENERATED += $(BUILD)/gen/$1.def
$(BUILD)/gen/$1.def: $(call remember,$(subst /,-,$1),$(sort $(wildcard $1/*.c)))
	$$(call say,GEN)
	$(Q)for name in $(basename $(notdir $(sort $(wildcard $1/*.c)))); do echo "ENTRY($$$$name)"; done >$$@
endef

# $(eval $(call embed,SYMBOL,FOLDER,FILES)) makes $(BUILD)/obj/embedded/SYMBOL.o: see common/embedded.h.
define embed
$(BUILD)/gen/embedded/$1.c: mk/embed.sh $3 $(call remember,$1,$3)
	$$(call say,GEN)
	$(Q)mk/embed.sh $1 $2 $3 >$$@
endef

# $(eval $(call archive,NAME,OBJECTS)) makes $(BUILD)/lib/NAME.a.
define archive
$(BUILD)/lib/$1.a: $2 $(call remember,$1,$2)
	$$(call say,AR)
	$(Q)rm -f $$@ && $(AR) qcs $$@ $2
endef

# The recipe of a program whose prerequisites are its objects and archives.
define link_program
$(call say,LINK)
$(Q)$(LINK) -pie -o $@ $(filter %.o,$^) $(filter %.a,$^) $(EXTRA_LIBS) $(LIBS)
endef

.PHONY: generated
.SECONDEXPANSION:
generated: $$(GENERATED)

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP) | generated
	$(call say,CC)
	$(Q)$(COMPILE) $(call folder_flags,$<) -c -o $@ $<

$(BUILD)/obj/embedded/%.o: $(BUILD)/gen/embedded/%.c $(FLAGS_STAMP)
	$(call say,CC)
	$(Q)$(COMPILE) -c -o $@ $<
