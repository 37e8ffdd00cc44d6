// A row of full adders. Each is two LUTs, whose spare input complements `c` for nothing, and the
// lowest SIGNED bits of `b` with it.
module wattle_adders #(
    parameter WIDTH = 1,
    parameter SIGNED = 0
) (
    input  [WIDTH-1:0] a,
    input  [WIDTH-1:0] b,
    input  [WIDTH-1:0] c,
    input              negative,
    output [WIDTH-1:0] sum,
    output [WIDTH-1:0] carries
);
  wire [WIDTH-1:0] second = b ^ {WIDTH{negative}} & ~({WIDTH{1'b1}} << SIGNED);
  wire [WIDTH-1:0] third = c ^ {WIDTH{negative}};

  assign sum = a ^ second ^ third;
  assign carries = a & second | third & (a | second);
endmodule
