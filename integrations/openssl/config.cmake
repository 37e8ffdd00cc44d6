# The openssl.cnf that loads the provider. It includes an OpenSSL's own file and adds to the sections
# that this names, so that the system's policy still holds.

# Sets the variable `key` to that key's value in `section`, or else to `fallback`. OpenSSL's own
# parser is asked, since the file may include others; asn1parse is a command that prints a value.
function(wattle_system_section section key fallback)
  set(${key} ${fallback} PARENT_SCOPE)
  if(include_system)
    file(WRITE ${folder}/probe.cnf "${include_system}\n[default]\nasn1 = UTF8:\${${section}::${key}}\n")
    execute_process(COMMAND ${program} asn1parse -genconf ${folder}/probe.cnf
                    OUTPUT_VARIABLE answer ERROR_QUIET)
    file(REMOVE ${folder}/probe.cnf)
    if(answer MATCHES "UTF8STRING *:([^\n]+)")
      set(${key} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Writes FOLDER/openssl.cnf, and the same as openssl.cnf.in with the module's path left open.
function(wattle_provider_config folder version program)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(include_system "")
  if(EXISTS "${program}" AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${program} version -d OUTPUT_VARIABLE answer ERROR_QUIET)
    string(REGEX MATCH "\"(.+)\"" answer "${answer}")
    if(answer AND EXISTS "${CMAKE_MATCH_1}/openssl.cnf")
      set(include_system ".include \"${CMAKE_MATCH_1}/openssl.cnf\"")
    endif()
  endif()
  wattle_system_section(default openssl_conf openssl_init)
  wattle_system_section(${openssl_conf} providers provider_sect)
  wattle_system_section(${openssl_conf} alg_section evp_properties)
  set(groups "")
  if(version VERSION_LESS 3.5)
    wattle_system_section(${openssl_conf} ssl_conf ssl_sect)
    wattle_system_section(${ssl_conf} system_default system_default_sect)
    file(READ ${here}/groups.cnf groups)
    string(CONFIGURE "${groups}" groups @ONLY)
  endif()
  set(module @module@)
  configure_file(${here}/openssl.cnf.in ${folder}/openssl.cnf.in @ONLY)
  set(module ${folder}/wattle${CMAKE_SHARED_MODULE_SUFFIX})
  configure_file(${here}/openssl.cnf.in ${folder}/openssl.cnf @ONLY)
endfunction()
