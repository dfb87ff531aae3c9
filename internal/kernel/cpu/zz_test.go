package cpu
import ("testing";"fmt";"runtime";"os";"regexp";"sort";"golang.org/x/sys/unix";"metatrain/internal/kernel")
func now() float64 { var t unix.Timespec; unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID,&t); return float64(t.Nano()) }
func tm(name string, flop float64, f func()) { 
 if ok,_:=regexp.MatchString(os.Getenv("B"),name); !ok {return}
 f(); var ts []float64; for s:=now(); now()-s<8e7||len(ts)<2; { a:=now(); f(); ts=append(ts,now()-a) }
 sort.Float64s(ts); m:=ts[(len(ts)-1)/2]; fmt.Printf("%-34s %9.3f ms %6.1f GF\n",name,m/1e6,flop/m) }
func rm(r,c int) kernel.Mat { m:=kernel.NewMat(allocate(r*c),r,c); s:=uint32(1); for i:=range m.Buf { s=s*1664525+1013904223; m.Buf[i]=float32(int32(s))/4e9 }; return m }
func TestZZ(t *testing.T) { runtime.LockOSThread()
 for _,p:=range []string{"fp32","bf16","int8"} { d:=lowDevice(supported()[0],1,p)
  for _,s:=range [][3]int{{1,576,3072},{8,576,3072},{32,576,3072},{1536,576,960},{1536,576,3072},{1536,1536,576},{1536,3072,576},{1536,576,16},{1536,16,3072},{1300,256,1024},{512,576,49152}} {
   n:=fmt.Sprintf("%s/%dx%dx%d/",p,s[0],s[1],s[2]); fl:=2*float64(s[0]*s[1]*s[2])
   if ok,_:=regexp.MatchString(os.Getenv("A"),n); !ok {continue}
   x,w,y:=rm(s[0],s[1]),rm(s[1],s[2]),rm(s[0],s[2]); prep:=d.Prepare; if d.Quantizes(){prep=d.Quantize}
   cs:=[]kernel.Mat{prep(w)}; for s[0]<100&&len(cs)<48 {cs=append(cs,prep(w))}
   tm(n+"frozen",fl*float64(len(cs)),func(){for _,c:=range cs {d.MatMul(y,x,c,nil,nil)}})
   if s[0]<100 {continue}
   if p=="int8" { if s[2]>3000 {wt:=prep(w.T()); tm(n+"frozendx",fl,func(){d.MatMul(x,y,wt,nil,nil)}); tm(n+"quantize",float64(s[1]*s[2]),func(){prep(w)})}; continue }
   x2,w2:=rm(s[0],s[1]),rm(s[1],s[2])
   tm(n+"y",fl,func(){d.MatMul(y,x,w,nil,nil)})
   tm(n+"dx",fl,func(){d.MatMul(x2,y,w.T(),nil,nil)})
   tm(n+"dw",fl,func(){d.MatMul(w2,x.T(),y,nil,w2.Buf)})
  }
  if ok,_:=regexp.MatchString(os.Getenv("A"),p+"/att"); !ok {continue}
  f:=&kernel.Forest{Trees: []kernel.Tree{{Branches: 1536, End: 1536}}, Prev: make([]int32, 1536)}
  for r:=range int32(1536){f.Sees=append(f.Sees,r+1)}
  a:=kernel.Attention{Forest:f,Heads:kernel.Heads{Query:9,KeyValue:3},QKV:rm(1536,960),Out:rm(1536,576),LogSum:allocate(1536*9)}
  dq,do:=rm(1536,960),rm(1536,576); fl:=1536.0*1536*576
  tm(p+"/att/fwd",2*fl,func(){d.Attention(a)}); tm(p+"/att/bwd",5*fl,func(){d.AttentionGrad(a,dq,do)})
 }}
