@echo off
rem java, with MPJ. The library is on the module path, so that the arguments can pass untouched, -cp and -jar too.
setlocal
set "MPJ_LIB=%~dp0..\lib"
set "MPJ_JAVA=java"
if defined JAVA_HOME set "MPJ_JAVA=%JAVA_HOME%\bin\java"
rem An older JDK refuses a module path that holds mpj-foreign.
"%MPJ_JAVA%" -Xinternalversion 2>nul | findstr /r /c:"VM (2[2-9]" /c:"VM ([3-9][0-9]" >nul && set "MPJ_LIB=%MPJ_LIB%;%MPJ_LIB%\java22"
"%MPJ_JAVA%" --module-path "%MPJ_LIB%" --add-modules ALL-MODULE-PATH --add-opens=java.base/java.nio=org.mpj.core ^
    -Dslf4j.provider=org.mpj.runtime.rank.LogProvider -Dslf4j.internal.verbosity=warn %*
exit /b %ERRORLEVEL%
