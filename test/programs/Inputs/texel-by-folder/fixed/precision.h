typedef int real;
